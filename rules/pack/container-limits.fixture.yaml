apiVersion: kro.run/v1alpha1
kind: ResourceGraphDefinition
metadata:
  name: limits
spec:
  schema:
    apiVersion: v1alpha1
    kind: Limits
    spec:
      large: boolean
      limits: map[string]string
      sized:
        memory: string | default="1Gi"
  resources:
    - id: app
      template:
        apiVersion: v1
        kind: Pod
        metadata:
          name: app
        spec:
          containers:
            - name: none  # warning: [container-limits] "has no `memory` limit"
              image: app:1
            - name: literal
              image: app:1
              resources:
                limits: {memory: 1Gi}
            - name: branches
              image: app:1
              resources:
                limits: '${schema.spec.large ? {"memory": "4Gi"} : {"memory": "1Gi"}}'
            - name: one-branch  # warning: [container-limits]
              image: app:1
              resources:
                limits: '${schema.spec.large ? {"memory": "4Gi"} : {"cpu": "1"}}'
            - name: merged
              image: app:1
              resources:
                limits: '${{"memory": "1Gi"}.merge(schema.spec.limits)}'
            - name: defaulted
              image: app:1
              resources:
                limits: ${schema.spec.sized}
            - name: open  # warning: [container-limits]
              image: app:1
              resources:
                limits: ${schema.spec.limits}
    - id: nightly
      template:
        apiVersion: batch/v1
        kind: CronJob
        metadata:
          name: nightly
        spec:
          schedule: "0 3 * * *"
          jobTemplate:
            spec:
              template:
                spec:
                  restartPolicy: Never
                  containers: '${[{"name": dyn("job"), "image": dyn("job:1")}]}'  # warning: [container-limits] "has no"
    - id: custom
      template:
        apiVersion: example.com/v1
        kind: Runner
        metadata:
          name: custom
        spec:
          worker:
            containers:
              - name: worker  # warning: [container-limits] "has no"
