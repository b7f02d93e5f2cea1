apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: namespaces
spec:
  schema:
    apiVersion: v1alpha1
    kind: Namespaces
    spec:
      target: string
      stage: string | enum="test,live"
      copies: "[]string"
  resources:
    - id: own
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: own
          namespace: ${schema.metadata.namespace}
    - id: listed
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: listed
          namespace: ${schema.spec.stage}
    - id: free
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: free
          namespace: ${schema.spec.?target.orValue("apps")}  # error: [chosen-namespace] "`spec.target`"
    - id: follower
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: follower
          namespace: ${free.metadata.namespace}
    - id: copies
      forEach:
        - copy: ${schema.spec.copies}
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: copies
          namespace: team-${copy}  # error: [chosen-namespace] "`spec.copies[*]`"
