# options: --parameter required-labels.labels=acme.io/team
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: labels
spec:
  schema:
    apiVersion: v1alpha1
    kind: Labels
    spec:
      labels: map[string]string
      team: string
  resources:
    - id: literal
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: literal
          labels:
            acme.io/team: ${schema.spec.team}
    - id: bare  # error: [required-labels] "no label `acme.io/team`"
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: bare
    - id: merged
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: merged
          labels: '${schema.spec.labels.merge({"acme.io/team": "web"})}'
    - id: copied
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: copied
          labels: ${merged.metadata.labels}
    - id: other  # error: [required-labels]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: other
          labels: '${{"a": "1"}.merge({"b": "2"})}'
    - id: optional  # error: [required-labels]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: optional
          labels: '${{?"acme.io/team": schema.spec.?team}}'
    - id: open  # error: [required-labels]
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: open
          labels: ${schema.spec.labels}
