apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: roles
spec:
  schema:
    apiVersion: v1alpha1
    kind: Roles
    spec:
      admin: boolean
      resources: "[]string"
  resources:
    - id: role
      template:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: Role
        metadata:
          name: role
        rules:
          - apiGroups: [""]
            resources: ["*"]  # warning: [wildcard-rbac] "in `resources`"
            verbs: [get, list]
          - apiGroups: [apps]
            resources: ${schema.spec.resources}  # warning: [wildcard-rbac]
            verbs: '${schema.spec.admin ? ["*"] : ["get"]}'  # warning: [wildcard-rbac] "in `verbs`"
