apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: privileges
spec:
  schema:
    apiVersion: v1alpha1
    kind: Privileges
    spec:
      mode: string
      text: string | default="{}"
      context: object
      user: integer
  resources:
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          containers:
            - name: literal
              image: app:1
              securityContext:
                privileged: true  # error: [privileged-container] "is privileged"
            - name: compared
              image: app:1
              securityContext:
                privileged: ${schema.spec.mode == "debug"}  # error: [privileged-container] "`spec.mode` can make"
            - name: free-form
              image: app:1
              securityContext: ${schema.spec.context}  # error: [privileged-container] "`spec.context` can make"
            - name: parsed
              image: app:1
              securityContext: ${json.unmarshal(schema.spec.text)}  # warning: [privileged-container] "could not decide"
            - name: fixed
              image: app:1
              securityContext: '${{"privileged": dyn(false), "runAsUser": dyn(schema.spec.user)}}'
