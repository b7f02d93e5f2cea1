# Each finding is expected by a comment on its line, or on the line above. Any other fails the test.
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: example
spec:
  schema:
    apiVersion: v1alpha1
    kind: Example
    spec:
      labels: map[string]string | default={}
  resources:
    - id: good
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}-good
          labels: {team: payments}
        spec:
          selector: {matchLabels: {app: good}}
          template:
            metadata: {labels: {app: good}}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
    - id: bad  # error: [NAME] "has no `team` label"
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}-bad
          labels: {tier: web}
        spec:
          selector: {matchLabels: {app: bad}}
          template:
            metadata: {labels: {app: bad}}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
    - id: chosen  # error: [NAME] "has no `team` label"
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: ${schema.metadata.name}-chosen
          labels: ${schema.spec.labels}
        spec:
          selector: {matchLabels: {app: chosen}}
          template:
            metadata: {labels: {app: chosen}}
            spec:
              containers:
                - name: web
                  image: nginx:1.27
