apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: bindings
spec:
  schema:
    apiVersion: v1alpha1
    kind: Bindings
    spec:
      name: string
      role: string
      level: string | enum="view,edit"
      users: "[]string"
  resources:
    - id: account
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: ${schema.spec.name}
    - id: fixed
      template:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: fixed
        roleRef:
          apiGroup: rbac.authorization.k8s.io
          kind: ClusterRole
          name: ${schema.spec.level}
        subjects:
          - kind: ServiceAccount
            name: ${account.metadata.name}
            namespace: ${schema.metadata.namespace}
    - id: open
      template:
        apiVersion: rbac.authorization.k8s.io/v1
        kind: RoleBinding
        metadata:
          name: open
        roleRef:
          apiGroup: rbac.authorization.k8s.io
          kind: ClusterRole
          name: ${schema.spec.role}  # error: [chosen-rbac-subject] "`spec.role` can choose the role"
        # error: [chosen-rbac-subject] "`spec.users[*]` can choose who"
        subjects: '${schema.spec.users.map(user, {"kind": "User", "name": user})}'
