apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: replicas
spec:
  schema:
    apiVersion: v1alpha1
    kind: Replicas
    spec:
      free: integer | default=3
      bounded: integer | default=3 minimum=2
      live: boolean | default=true
  resources:
    - id: literal
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: literal
        spec:
          replicas: 1  # warning: [minimum-replicas] "fewer than 2"
          selector: {matchLabels: {app: web}}
          template: {}
    - id: enough
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: enough
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template: {}
    - id: unset  # warning: [minimum-replicas] "sets no number"
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: unset
        spec:
          selector: {matchLabels: {app: web}}
          template: {}
    - id: free
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: free
        spec:
          replicas: ${schema.spec.free}  # warning: [minimum-replicas] "an instance makes this"
          selector: {matchLabels: {app: web}}
          template: {}
    - id: bounded
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: bounded
        spec:
          replicas: ${schema.spec.bounded}
          selector: {matchLabels: {app: web}}
          template: {}
    - id: branch
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: branch
        spec:
          replicas: '${schema.spec.live ? 3 : 1}'  # warning: [minimum-replicas] "makes this `1`"
          selector: {matchLabels: {app: web}}
          template: {}
    - id: onlyLive
      includeWhen:
        - ${schema.spec.live}
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: onlylive
        spec:
          replicas: '${schema.spec.live ? 3 : 1}'
          selector: {matchLabels: {app: web}}
          template: {}
    - id: clamped
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: clamped
        spec:
          replicas: '${schema.spec.free < 2 ? 2 : schema.spec.free}'
          selector: {matchLabels: {app: web}}
          template: {}
    - id: computed
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: computed
        spec:
          replicas: ${schema.spec.bounded - 1}  # warning: [minimum-replicas] "makes this `1`"
          selector: {matchLabels: {app: web}}
          template: {}
    - id: follower
      template:
        apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: follower
        spec:
          replicas: ${enough.status.readyReplicas}  # warning: [minimum-replicas] "could not decide"
          selector: {matchLabels: {app: web}}
          template: {}
