# The kinds that run pods, and those that scale and protect them.
SelectsItsPods:
  name: workload
  .selector:
    is: LabelSelector
    .matchLabels: {each: LabelOfTemplate}
    .matchExpressions:
      each:
        rules:
          must hold of the labels of the pod template:
            "cel.bind(label, workload.template.metadata.?labels[?self.key],
            (self.operator in ['In', 'Exists']) == (label.hasValue()
            && (!has(self.values) || label.value() in self.values)))"
LabelOfTemplate:
  rules:
    must be among the labels of the pod template, with the same value:
      "workload.template.metadata.?labels[?key].orValue(null) == self"

RunsForever:
  is: PodTemplateSpec
  .spec:
    .restartPolicy: {enum: [Always]}
    .activeDeadlineSeconds:
      rules:
        cannot be set for pods that are kept running: "false"

Workload:
  is: SelectsItsPods
  immutable: [selector]
  .selector: {some: [matchLabels, matchExpressions]}
  .template: RunsForever
  .minReadySeconds: Count
Replicated: {is: Workload, defaults: {replicas: 1}, .replicas: Count}

Rolling:
  defaults: {type: RollingUpdate}
  derived: {rollingUpdate: "self.type == 'RollingUpdate' ? {} : null"}
  .rollingUpdate: {.maxUnavailable: CountOrShare}
OnlyWhenRolling:
  rules:
    can be set only when the type is `RollingUpdate`: "parent.type == 'RollingUpdate'"

Deployment:
  is: Object
  supplied: {metadata annotations deployment.kubernetes.io/revision: "true"}
  .spec:
    is: Replicated
    defaults: {revisionHistoryLimit: 10, progressDeadlineSeconds: 600}
    .revisionHistoryLimit: Count
    .progressDeadlineSeconds:
      rules:
        is {}, and must be above `minReadySeconds`: "self > parent.?minReadySeconds.orValue(0)"
    .strategy:
      is: Rolling
      .rollingUpdate:
        is: OnlyWhenRolling
        defaults: {maxUnavailable: 25%, maxSurge: 25%}
        .maxSurge: CountOrPercent
        rules:
          .maxUnavailable cannot be 0 while `maxSurge` is 0:
            "!(self.maxUnavailable in [0, '0%'] && self.maxSurge in [0, '0%'])"

ReplicaSet:
  is: Object
  .spec: Replicated

ReplicationController:
  is: Object
  .spec:
    name: workload
    required: [selector, template]
    derived: {selector: "self.?template.metadata.labels.orValue(null)"}
    .template: RunsForever
    .replicas .minReadySeconds: Count
    .selector: {each: LabelOfTemplate}

DaemonSet:
  is: Object
  supplied: {metadata annotations deprecated.daemonset.template.generation: "true"}
  .spec:
    is: Workload
    defaults: {revisionHistoryLimit: 10}
    .revisionHistoryLimit: Count
    .updateStrategy:
      is: Rolling
      .rollingUpdate:
        defaults: {maxUnavailable: 1, maxSurge: 0}
        .maxSurge: CountOrShare
        rules:
          must have exactly one of `maxUnavailable` and `maxSurge` above 0; the first defaults to 1:
            "parent.type != 'RollingUpdate'
            || (self.maxUnavailable in [0, '0%']) != (self.maxSurge in [0, '0%'])"

StatefulSet:
  is: Object
  .spec:
    is: Replicated
    optional: [serviceName]
    defaults:
      revisionHistoryLimit: 10
      podManagementPolicy: OrderedReady
      persistentVolumeClaimRetentionPolicy: {}
    immutable: [serviceName, podManagementPolicy, volumeClaimTemplates]
    .serviceName: {is: DnsLabel, mayBeEmpty: true}
    .template: {.spec: {.hostname .subdomain: {syntax: null}}}  # the controller sets them
    .ordinals: {.start: Count}
    .persistentVolumeClaimRetentionPolicy:
      defaults: {whenDeleted: Retain, whenScaled: Retain}
      .whenDeleted .whenScaled: {enum: [Retain, Delete]}
    .updateStrategy:
      derived:
        rollingUpdate: "has(self.type) ? null : {}"
        type: "'RollingUpdate'"
      .rollingUpdate:
        is: OnlyWhenRolling
        defaults: {partition: 0}
        cleared: {maxUnavailable: "true"}
        .partition: Count
    .volumeClaimTemplates:
      each:
        rewritten:
          apiVersion: "'v1'"
          kind: "'PersistentVolumeClaim'"
          status: "{'phase': 'Pending'}"
        .metadata: {required: [name], .name: DnsLabel}
        .spec: ClaimSpec

ControllerRevision:
  is: Object
  required: [data]
  optional: [revision]
  immutable: [data]
  .revision: Count

JobSpec:
  name: job
  .parallelism .completions .activeDeadlineSeconds .backoffLimit .ttlSecondsAfterFinished: Count
  .template:
    is: PodTemplateSpec
    .spec:
      required: [restartPolicy]  # the default, `Always`, is refused
      defaults: {restartPolicy: null}
      .restartPolicy: {enum: [OnFailure, Never]}
  .completionMode:
    rules:
      is `Indexed`, which needs `completions`: "self != 'Indexed' || has(parent.completions)"
      is `Indexed`, which allows a `parallelism` of at most 100,000:
        "self != 'Indexed' || parent.?parallelism.orValue(0) <= 100000"
  .backoffLimitPerIndex .successPolicy:
    rules:
      needs the `completionMode` `Indexed`: "parent.?completionMode.orValue('') == 'Indexed'"
  .backoffLimitPerIndex:
    minimum: 0
    rules:
      needs `maxFailedIndexes` and a `parallelism` of at most 10,000 above 100,000 completions:
        "parent.?completions.orValue(0) <= 100000 || parent.?parallelism.orValue(0) <= 10000
        && parent.?maxFailedIndexes.orValue(10001) <= 10000"
  .maxFailedIndexes:
    minimum: 0
    maximum: 100000
    rules:
      needs `backoffLimitPerIndex`: "has(parent.backoffLimitPerIndex)"
      must not be above `completions`: "self <= parent.?completions.orValue(self)"
  .managedBy: {is: DomainPath, maxLength: 63}
  .podReplacementPolicy:
    rules:
      must be `Failed` when there is a `podFailurePolicy`:
        "self == 'Failed' || !has(parent.podFailurePolicy)"
  .podFailurePolicy: PodFailurePolicy
  .successPolicy: SuccessPolicy

DomainPath:
  syntax:
    pattern: "[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*/[-A-Za-z0-9/._~%!$&'()*+,;=:]+"
    must: be a domain and a path, such as `example.com/controller`

PodFailurePolicy:
  optional: [rules]
  rules:
    needs the pod's `restartPolicy` to be `Never`: "job.template.spec.restartPolicy == 'Never'"
  .rules:
    maxItems: 20
    each:
      optional: [onPodConditions]
      one: [onExitCodes, onPodConditions]
      .action:
        rules:
          can be `FailIndex` only with `backoffLimitPerIndex`:
            "self != 'FailIndex' || has(job.backoffLimitPerIndex)"
      .onPodConditions:
        maxItems: 20
        each:
          rewritten: {status: "self.status == '' ? 'True' : self.status"}
          optional: [status]
          .type: QualifiedName
          .status: {enum: ["", "True", "False", Unknown]}
      .onExitCodes:
        .containerName:
          rules:
            must name a container of the pod:
              "(job.template.spec.containers + job.template.spec.?initContainers.orValue([]))
              .exists(c, c.name == self)"
        .values:
          maxItems: 255
          rules:
            must be in rising order: "self.isSorted()"
            cannot hold 0 with the operator `In`: "parent.operator != 'In' || !(0 in self)"
SuccessPolicy:
  .rules:
    maxItems: 20
    each:
      some: [succeededIndexes, succeededCount]
      .succeededCount:
        minimum: 0
        rules:
          must not be above `completions`: "self <= job.?completions.orValue(self)"
          must not be above the number of `succeededIndexes`:
            "!has(parent.succeededIndexes) || self <= parent.succeededIndexes.findAll('[^,]+')
            .map(span, cel.bind(ends, span.split('-'), int(ends[size(ends) - 1]) - int(ends[0]) + 1))
            .sum()"
      .succeededIndexes:
        mayBeEmpty: true
        syntax:
          pattern: "[0-9]{1,10}(-[0-9]{1,10})?(,[0-9]{1,10}(-[0-9]{1,10})?)*"
          length: 65536
          must: be indexes and ranges, such as `0,2-4`
        rules:
          must rise, and stay below `completions`:
            "cel.bind(ends, self.findAll('[0-9]+').map(end, int(end)), ends.isSorted()
            && ends == ends.distinct() && ends.all(end, end < job.?completions.orValue(end + 1)))"

Job:
  is: Object
  .spec:
    is: JobSpec SelectsItsPods
    defaults: {completionMode: NonIndexed, suspend: false, manualSelector: false}
    derived:
      completions: "has(self.parallelism) ? null : 1"
      parallelism: "1"
      backoffLimit: "has(self.backoffLimitPerIndex) ? 2147483647 : 6"
      podReplacementPolicy: "has(self.podFailurePolicy) ? 'Failed' : 'TerminatingOrFailed'"
    assigned: {selector: "!self.manualSelector"}
    immutable: [selector, completionMode, podFailurePolicy, backoffLimitPerIndex, managedBy,
      successPolicy]
    immutableIf:
      self.completionMode != 'Indexed' || self.?completions != self.?parallelism: [completions]
    .completionMode:
      rules:
        is `Indexed`, so the Job's name, `-` and the last index must make a DNS label:
          "self != 'Indexed' || parent.?completions.orValue(0) == 0 || !format.dns1123Label().validate(
          root.metadata.?name.orValue('a') + '-' + string(parent.completions - 1)).hasValue()"
    .manualSelector:
      rules:
        needs a `selector`: "!self || has(parent.selector)"
    .selector:
      rules:
        is generated for the Job, unless `manualSelector` is true:
          "parent.manualSelector || self.?matchLabels.orValue({}).all(name, name.endsWith('job-name'))
          && self.?matchExpressions.orValue([]).all(e, e.operator in ['NotIn', 'DoesNotExist'])"
    # The scheduling of a suspended Job may change; it is taken not to have started.
    .template:
      .metadata:
        mutable: [labels, annotations]
        immutableIf:
          "!oldRoot.spec.suspend": [labels, annotations]
        assigned:
          labels job-name: "!root.spec.manualSelector"
          labels controller-uid: "!root.spec.manualSelector"
          labels batch.kubernetes.io/job-name: "!root.spec.manualSelector"
          labels batch.kubernetes.io/controller-uid: "!root.spec.manualSelector"
        .labels:
          each:
            rules:
              is set by the server, unless `manualSelector` is true:
                "job.manualSelector || !(key in ['controller-uid', 'batch.kubernetes.io/controller-uid'])
                && (!(key in ['job-name', 'batch.kubernetes.io/job-name']) || self == root.metadata.name)"
      .spec:
        mutable: [affinity, nodeSelector, tolerations, schedulingGates]
        immutableIf:
          "!oldRoot.spec.suspend": [nodeSelector, tolerations, schedulingGates]
          "!oldRoot.spec.suspend || self.?affinity.podAffinity != oldSelf.?affinity.podAffinity":
            [affinity]
          oldRoot.spec.suspend && self.?affinity.podAntiAffinity != oldSelf.?affinity.podAntiAffinity:
            [affinity]

CronJob:
  is: Object
  .spec:
    defaults:
      concurrencyPolicy: Allow
      suspend: false
      successfulJobsHistoryLimit: 3
      failedJobsHistoryLimit: 1
    .schedule: {syntax: schedule}
    .timeZone: {syntax: time_zone}
    .startingDeadlineSeconds .successfulJobsHistoryLimit .failedJobsHistoryLimit: Count
    .jobTemplate:
      .spec:
        is: JobSpec
        .manualSelector: {enum: [false]}
        .selector:
          rules:
            is generated for each Job, and cannot be set: "false"

PodDisruptionBudget:
  .spec:
    atMostOne: [minAvailable, maxUnavailable]
    .minAvailable .maxUnavailable: CountOrShare
    .selector: LabelSelector

ScaledObject:
  .kind .name: PathSegment
Autoscaling:
  defaults: {minReplicas: 1}
  .minReplicas: Positive
  .maxReplicas:
    minimum: 1
    rules:
      must not be below `minReplicas`: "self >= parent.minReplicas"
  .scaleTargetRef:
    is: ScaledObject
    rules:
      .apiVersion must be a group and a version, such as `apps/v1`:
        "cel.bind(parts, self.?apiVersion.orValue('').split('/'),
        size(parts) == 2 && parts[0] != '' || size(parts) < 3 && self.kind == 'ReplicationController')"
autoscaling/v1/HorizontalPodAutoscaler:
  is: Object
  .spec:
    is: Autoscaling
    defaults: {targetCPUUtilizationPercentage: 80}
    .targetCPUUtilizationPercentage: Positive
HorizontalPodAutoscaler:
  is: Object
  .spec:
    is: Autoscaling
    defaults:
      metrics:
        - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
    .metrics: {each: Metric}
    .behavior:
      defaults: {scaleUp: {}, scaleDown: {}}
      .scaleUp .scaleDown: ScalingRules
      .scaleUp:
        defaults:
          stabilizationWindowSeconds: 0
          policies:
            - {type: Pods, value: 4, periodSeconds: 15}
            - {type: Percent, value: 100, periodSeconds: 15}
      .scaleDown:
        defaults: {policies: [{type: Percent, value: 100, periodSeconds: 15}]}
ScalingRules:
  defaults: {selectPolicy: Max}
  cleared: {tolerance: "true"}
  .stabilizationWindowSeconds: {minimum: 0, maximum: 3600}
  .selectPolicy: {enum: [Max, Min, Disabled]}
  .policies:
    minItems: 1
    each:
      .type: {enum: [Pods, Percent]}
      .value: Positive
      .periodSeconds: {minimum: 1, maximum: 1800}
Metric:
  one: [resource, containerResource, pods, object, external]
  .type:
    enum: [Resource, ContainerResource, Pods, Object, External]
    rules:
      is {}, and the metric has no source of that name:
        "parent.exists(name, name.lowerAscii() == self.lowerAscii())"
  .resource .containerResource .pods .object .external:
    .target:
      .type: {enum: [Utilization, Value, AverageValue]}
      .value .averageValue: PositiveAmount
      .averageUtilization: Positive
  .resource .containerResource: {.target: {one: [averageUtilization, averageValue]}}
  .pods .object .external: {.metric: {.name: PathSegment}}
  .pods: {.target: {required: [averageValue]}}
  .external: {.target: {one: [value, averageValue]}}
  .object:
    .target: {some: [value, averageValue]}
    .describedObject:
      is: ScaledObject
      .apiVersion: {syntax: {pattern: "[^/]*(/[^/]*)?", must: hold at most one `/`}}
  .containerResource:
    .container: DnsLabel
    .name:
      syntax:
        pattern: cpu|memory|ephemeral-storage|hugepages-.+|[a-z0-9][-.a-z0-9]*/[-\w.]+
        must: be `cpu`, `memory` or another resource of a container

PriorityClass:
  is: Object
  optional: [value]
  defaults: {preemptionPolicy: PreemptLowerPriority}
  immutable: [value, preemptionPolicy]
  .value: {maximum: 1000000000}
  rules:
    .metadata.name must not start with `system-`: "!self.metadata.?name.orValue('').startsWith('system-')"

RuntimeClass:
  immutable: [handler]
  .handler: DnsLabel
  .overhead: {.podFixed: ComputeResources}
  .scheduling:
    .nodeSelector: Labels
    .tolerations: {unique: [key operator value effect], each: Toleration}
