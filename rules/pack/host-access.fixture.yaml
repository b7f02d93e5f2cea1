apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: hosts
spec:
  schema:
    apiVersion: v1alpha1
    kind: Hosts
    spec:
      fast: boolean
      volume: object
      paths: "[]string"
  resources:
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          hostNetwork: ${schema.spec.fast}  # error: [host-access] "`hostNetwork`"
          hostPID: false
          containers:
            - name: app
              image: app:1
          volumes:
            - name: scratch
              emptyDir: {}
            - name: logs  # error: [host-access] "mounts a path"
              hostPath: {path: /var/log}
            - ${schema.spec.volume}  # error: [host-access]
    - id: mapped
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: mapped
        spec:
          containers:
            - name: app
              image: app:1
          # error: [host-access] "mounts a path"
          volumes: '${schema.spec.paths.map(p, {"name": dyn("host"), "hostPath": dyn({"path": p})})}'
