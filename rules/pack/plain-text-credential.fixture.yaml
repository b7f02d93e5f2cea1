apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: credentials
spec:
  schema:
    apiVersion: v1alpha1
    kind: Credentials
    spec:
      user: string
      dbPassword: string
      mountToken: boolean
  resources:
    - id: login
      template:
        apiVersion: v1
        kind: Secret
        metadata:
          name: login
        stringData:
          password: ${schema.spec.dbPassword}
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          automountServiceAccountToken: ${schema.spec.mountToken}
          containers:
            - name: app
              image: app:1
              env:
                - name: USER
                  value: ${schema.spec.user}
                - name: URL
                  value: db://app:${schema.spec.dbPassword}@db  # warning: [plain-text-credential] "`spec.dbPassword` is written"
