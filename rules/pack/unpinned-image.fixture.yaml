apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: tags
spec:
  schema:
    apiVersion: v1alpha1
    kind: Tags
    spec:
      image: string | default="nginx:latest"
      debug: boolean | default=false
  resources:
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          containers:
            - name: pinned
              image: localhost:5000/app:1.2
            - name: bare
              image: localhost:5000/app  # warning: [unpinned-image]
            - name: defaulted
              image: ${schema.spec.image}  # warning: [unpinned-image] "`nginx:latest`"
            - name: branch
              image: '${schema.spec.debug ? "busybox" : "app:1"}'  # warning: [unpinned-image] "`busybox`"
