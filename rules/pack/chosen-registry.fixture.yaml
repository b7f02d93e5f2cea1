apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: images
spec:
  schema:
    apiVersion: v1alpha1
    kind: Images
    types:
      Sidecar:
        name: string | required=true
        image: string | required=true
    spec:
      image: string | default="nginx:1.27"
      tag: string | default="1"
      edition: string | enum="ghcr.io/acme/free,ghcr.io/acme/paid" default="ghcr.io/acme/free"
      ours: string | pattern="^ghcr[.]io/acme/" default="ghcr.io/acme/app"
      sidecars: "[]Sidecar | default=[]"
  resources:
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          containers:
            - name: whole
              image: ${schema.spec.image}  # error: [chosen-registry] "`spec.image` can choose"
            - name: tag
              image: ghcr.io/acme/app:${schema.spec.tag}
            - name: formatted
              image: ${"ghcr.io/acme/app:%s".format([schema.spec.tag])}
            - name: listed
              image: ${schema.spec.edition}:${schema.spec.tag}
            - name: branch
              image: '${schema.spec.tag == "" ? "nginx" : schema.spec.image + "-slim"}'  # error: [chosen-registry]
            - name: unfinished
              image: ghcr.io${schema.spec.tag}  # error: [chosen-registry]
            - name: patterned
              image: ${schema.spec.ours}
          initContainers: ${schema.spec.sidecars}  # error: [chosen-registry] "`spec.sidecars[*].image`"
