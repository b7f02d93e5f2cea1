# options: --parameter allowed-registries.prefixes=ghcr.io/acme/ --parameter allowed-registries.prefixes=registry.k8s.io/
apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: registries
spec:
  schema:
    apiVersion: v1alpha1
    kind: Registries
    spec:
      tag: string | default="1"
      image: string | required=true
  resources:
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          containers:
            - name: ours
              image: ghcr.io/acme/app:${schema.spec.tag}
            - name: theirs
              image: docker.io/app:1  # error: [allowed-registries] "begin it with `ghcr.io/acme/` or `registry.k8s.io/`"
            - name: tagged
              image: nginx:${schema.spec.tag}  # error: [allowed-registries]
            - name: branch
              image: '${schema.spec.tag == "1" ? "registry.k8s.io/pause" : "busybox"}'  # error: [allowed-registries]
            - name: open
              image: ${schema.spec.image}  # error: [allowed-registries]
