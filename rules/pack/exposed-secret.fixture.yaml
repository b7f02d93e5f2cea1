apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: exposed
spec:
  schema:
    apiVersion: v1alpha1
    kind: Exposed
    spec:
      token: string | required=true
    status:
      name: ${login.metadata.name}
      password: ${base64.encode(login.data.password)}  # error: [exposed-secret] "reaches status"
      title: ${nested.status.title}
      note: ${nested.status.note}  # error: [exposed-secret] "reaches status"
  resources:
    - id: login
      externalRef:
        apiVersion: v1
        kind: Secret
        metadata:
          name: login
    - id: copy
      template:
        apiVersion: v1
        kind: Secret
        metadata:
          name: copy
        stringData:
          token: ${schema.spec.token}
    - id: settings
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: settings
        data:
          secretName: ${login.metadata.name}
          hasPassword: '${"password" in login.data ? "yes" : "no"}'
          url: postgres://app:${string(login.data.password)}@db  # error: [exposed-secret] "`login` reaches a ConfigMap"
          token: ${copy.stringData.token}  # error: [exposed-secret] "`copy` reaches a ConfigMap"
    - id: everything
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: everything
        data: ${login.data.transformMap(k, v, string(v))}  # error: [exposed-secret]
    - id: names
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: names
        data:
          keys: ${login.data.map(k, k).join(",")}
    - id: account
      template:
        apiVersion: v1
        kind: ServiceAccount
        metadata:
          name: account
          annotations:
            checksum: ${base64.encode(hash.sha256(string(login.data.password)))}
            url: ${settings.data.url}  # error: [exposed-secret] "reaches an annotation"
          labels: '${{"a": "b"}.merge({"key": string(login.data.key)})}'  # error: [exposed-secret] "reaches a label"
    - id: nested
      template:
        apiVersion: kro.run/v1alpha1
        kind: Inner
        metadata:
          name: nested
        spec:
          title: ${login.metadata.name}
          note: ${string(login.data.note)}
---
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: inner
spec:
  schema:
    apiVersion: v1alpha1
    kind: Inner
    spec:
      title: string
      note: string
    status:
      title: ${page.data.title}
      note: ${page.data.note}  # error: [exposed-secret] "reaches status"
  resources:
    - id: page
      template:
        apiVersion: v1
        kind: ConfigMap
        metadata:
          name: page
        data:
          title: ${schema.spec.title}
          note: ${schema.spec.note}  # error: [exposed-secret] "`login` reaches a ConfigMap"
