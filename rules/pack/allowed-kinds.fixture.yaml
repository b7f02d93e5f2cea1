# options: --parameter allowed-kinds.kinds=ConfigMap
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: kinds
spec:
  schema:
    apiVersion: v1alpha1
    kind: Kinds
    spec:
      name: string
  resources:
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
    - id: space
      template:
        apiVersion: v1
        kind: Namespace  # error: [allowed-kinds] "`Namespace`"
        metadata:
          name: ${schema.spec.name}
    - id: login
      externalRef:
        apiVersion: v1
        kind: Secret
        metadata:
          name: ${schema.spec.name}
