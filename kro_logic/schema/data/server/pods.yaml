# Pods and their containers.
Pod:
  is: Object PodAnnotations
  rules:
    .metadata.annotations cannot change in what they say of AppArmor once the pod exists:
      "cel.bind(both, [self, oldSelf].map(each, each.metadata.?annotations.orValue({}).transformMap(
      name, text, name.startsWith('container.apparmor.security.beta.'), text)), both[0] == both[1])"
  .spec:
    is: PodSpec
    mutable: [containers, initContainers, activeDeadlineSeconds, tolerations, schedulingGates,
      nodeSelector, affinity]
    immutableIf:
      "!has(oldSelf.schedulingGates)": [nodeSelector, affinity]
    defaults: {enableServiceLinks: true}
    derived:
      priority: "has(self.priorityClassName) ? null : 0"
      preemptionPolicy: "has(self.priorityClassName) ? null : 'PreemptLowerPriority'"
    rewritten:
      terminationGracePeriodSeconds:
        "self.terminationGracePeriodSeconds < 0 ? 1 : self.terminationGracePeriodSeconds"
    supplied: {nodeName: "!has(self.nodeName)"}
    assigned:
      priority: "has(self.priorityClassName)"
      preemptionPolicy: "has(self.priorityClassName)"
      resources requests: "self.?resources.limits.hasValue()"
      tolerations: "true"
      serviceAccount: "!has(self.serviceAccount)"
      serviceAccountName: "!has(self.serviceAccountName)"
    .containers .initContainers:
      each:
        mutable: [image]
        .image:
          rules:
            must not start or end with white space: "self == self.trim()"
        .resources:
          rewritten:
            requests: "has(self.limits) ? self.limits.merge(self.?requests.orValue({}))
              : self.?requests.orValue(null)"
        .ports:
          each:
            derived: {hostPort: "root.spec.?hostNetwork.orValue(false) ? self.containerPort : null"}
    .volumes:
      each:
        .persistentVolumeClaim:
          .claimName:
            rules:
              is the claim that an ephemeral volume of this pod makes:
                "!pod.volumes.exists(v, has(v.ephemeral) && self == root.metadata.name + '-' + v.name)"
    .nodeName:
      rules:
        cannot be set while there are `schedulingGates`: "!has(parent.schedulingGates)"
    .priority:
      rules:
        comes from `priorityClassName`, and is 0 without one:
          "self == 0 || has(parent.priorityClassName)"
    .preemptionPolicy:
      rules:
        comes from `priorityClassName`, and is `PreemptLowerPriority` without one:
          "self == 'PreemptLowerPriority' || has(parent.priorityClassName)"
    .overhead:
      rules:
        comes from `runtimeClassName`, and cannot be set without one: "has(parent.runtimeClassName)"
    rules:
      .containers cannot be added, removed, renamed or reordered once the pod exists:
        "self.containers.map(c, c.name) == oldSelf.containers.map(c, c.name)"
      .initContainers cannot be added, removed, renamed or reordered once the pod exists:
        "self.?initContainers.orValue([]).map(c, c.name)
        == oldSelf.?initContainers.orValue([]).map(c, c.name)"
      .activeDeadlineSeconds can only be lowered once it is set:
        "!has(oldSelf.activeDeadlineSeconds) || has(self.activeDeadlineSeconds)
        && self.activeDeadlineSeconds <= oldSelf.activeDeadlineSeconds"
      .tolerations must keep those that the pod has, though their seconds may change:
        "oldSelf.?tolerations.orValue([]).all(was, self.?tolerations.orValue([]).exists(now,
        now.merge({'tolerationSeconds': 0}) == was.merge({'tolerationSeconds': 0})))"
      .schedulingGates can only be removed once the pod exists:
        "self.?schedulingGates.orValue([]).all(g, g in oldSelf.?schedulingGates.orValue([]))"
      .nodeSelector can only be added to while the pod is gated:
        "!has(oldSelf.schedulingGates) || oldSelf.?nodeSelector.orValue({}).all(name, value,
        self.?nodeSelector[?name].orValue(null) == value)"

PodTemplate:
  is: Object
  .template: PodTemplateSpec

PodTemplateSpec:
  is: PodAnnotations
  .metadata: TemplateMetadata
  .spec: PodSpec

PodAnnotations:
  name: described
  .metadata: {.annotations: {each: PodAnnotation}}
PodAnnotation:
  rules:
    must be a 32-bit integer, with no `+` and no leading zero:
      "key != 'controller.kubernetes.io/pod-deletion-cost'
      || self.matches('^(0|-[0-9]{1,10}|[1-9][0-9]{0,9})$')
      && int(self) >= -2147483648 && int(self) <= 2147483647"
    must be about a container of the pod, and name an AppArmor profile:
      "!key.startsWith('container.apparmor.security.beta.kubernetes.io/')
      || self.matches('^(|runtime/default|unconfined|localhost/.*)$')
      && (described.spec.containers + described.spec.?initContainers.orValue([]))
      .exists(c, key.endsWith('/' + c.name))"
    must agree with the `appArmorProfile` of the container, or else of the pod:
      "!key.startsWith('container.apparmor.security.beta.kubernetes.io/')
      || (described.spec.containers + described.spec.?initContainers.orValue([])).all(c,
      !key.endsWith('/' + c.name) || c.?securityContext.appArmorProfile
      .or(described.spec.securityContext.?appArmorProfile).optMap(p,
      self == {'Unconfined': 'unconfined', 'RuntimeDefault': 'runtime/default'}[?p.type]
      .orValue('localhost/' + p.?localhostProfile.orValue(''))).orValue(true))"
    must agree with the `seccompProfile` that is set beside it:
      "!key.contains('seccomp.security.alpha.kubernetes.io/')
      || (key.startsWith('seccomp') ? [described.spec] : (described.spec.containers
      + described.spec.?initContainers.orValue([])).filter(c, key.endsWith('/' + c.name))).all(c,
      c.?securityContext.seccompProfile.optMap(p, self.replace('docker/default', 'runtime/default')
      == {'Unconfined': 'unconfined', 'RuntimeDefault': 'runtime/default'}[?p.type]
      .orValue('localhost/' + p.?localhostProfile.orValue(''))).orValue(true))"
    needs a `nodeName`: "key != 'kubernetes.io/config.mirror' || has(described.spec.nodeName)"
    must name a seccomp profile, such as `runtime/default`:
      "!key.contains('seccomp.security.alpha.kubernetes.io/')
      || self.matches('^((runtime|docker)/default|unconfined|localhost/([^/].*)?)$')"

PodSpec:
  name: pod
  cleared: {hostnameOverride: "true"}
  defaults:
    dnsPolicy: ClusterFirst
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
  rewritten:
    serviceAccountName: "self.?serviceAccountName.or(self.?serviceAccount).orValue(null)"
    serviceAccount: "self.?serviceAccountName.orValue(null)"
  .containers: {each: MainContainer}
  .initContainers: {each: InitContainer}
  .ephemeralContainers: {maxItems: 0}
  .volumes: {each: Volume}
  .activeDeadlineSeconds: {minimum: 1, maximum: 2147483647}
  .hostname .subdomain: DnsLabel
  .nodeName .priorityClassName .runtimeClassName .serviceAccountName: Subdomain
  .nodeSelector: Labels
  .affinity: Affinity
  .tolerations: {each: Toleration}
  .topologySpreadConstraints: {each: TopologySpreadConstraint}
  .securityContext: PodSecurityContext
  .dnsConfig: DnsConfig
  .dnsPolicy:
    rules:
      is `None`, which needs `dnsConfig.nameservers`:
        "self != 'None' || parent.?dnsConfig.nameservers.hasValue()"
  .hostAliases: {each: {.ip: Ip, .hostnames: {each: Subdomain}}}
  .readinessGates: {each: {.conditionType: QualifiedName}}
  .schedulingGates: {each: {.name: QualifiedName}}
  .overhead: ComputeResources
  .resources: PodResources
  .resourceClaims:
    each:
      one: [resourceClaimName, resourceClaimTemplateName]
      .name: DnsLabel
      .resourceClaimName .resourceClaimTemplateName: Subdomain
  .os: {.name: {enum: [linux, windows]}}
  .hostNetwork .hostPID .hostIPC:
    rules:
      cannot be true while `hostUsers` is false: "parent.?hostUsers.orValue(true)"
  .shareProcessNamespace:
    rules:
      cannot be true together with `hostPID`: "!self || !has(parent.hostPID)"
  .hostUsers .hostPID .hostIPC .shareProcessNamespace: NotOnWindows

NotOnWindows:
  rules:
    cannot be set in a Windows pod: "!has(pod.os) || pod.os.name != 'windows'"

MainContainer:
  is: Container
  cleared: {restartPolicy: "true"}
  .ports:
    each:
      .hostPort:
        rules:
          must equal `containerPort` on the host's network:
            "!has(pod.hostNetwork) || self == parent.containerPort"
          is also taken by another container:
            "pod.containers.all(c, c.name == container.name || c.?ports.orValue([]).all(p,
            [p.?hostPort, p.protocol, p.?hostIP] != [parent.?hostPort, parent.protocol, parent.?hostIP]))"

InitContainer:
  is: Container
  cleared: {restartPolicy: "self.restartPolicy != 'Always'"}
  .name:
    rules:
      is also the name of a container: "pod.containers.all(c, c.name != self)"
  .lifecycle .livenessProbe .readinessProbe .startupProbe:
    rules:
      needs the `restartPolicy` `Always` on an init container: "has(parent.restartPolicy)"

Container:
  name: container
  required: [image]
  cleared: {restartPolicyRules: "true"}
  defaults: {terminationMessagePath: /dev/termination-log, terminationMessagePolicy: File}
  derived:
    imagePullPolicy: "(self.image.contains('@') ? self.image.contains(':latest@')
      : self.image.endsWith(':latest')
        || self.image.lastIndexOf(':') <= self.image.lastIndexOf('/'))
      && self.image.matches('^([A-Za-z0-9][-.:A-Za-z0-9]*/)?[a-z0-9][-._/a-z0-9]*([:@].*)?$')
      ? 'Always' : 'IfNotPresent'"
  .name: DnsLabel
  .ports:
    unique: [name, hostPort protocol hostIP]
    each: {.name: {syntax: port_name}, .containerPort: Port, .hostPort: PortOrUnset}
  .env: {each: EnvVar}
  .envFrom: {each: EnvFrom}
  .volumeMounts: {each: VolumeMount}
  .volumeDevices:
    unique: [name]
    each: VolumeDevice
    rules:
      cannot be set while the pod's `hostUsers` is false: "pod.?hostUsers.orValue(true)"
  .resources: ContainerResources
  .resizePolicy: ResizePolicies
  .livenessProbe .startupProbe: {is: Probe, .successThreshold: {maximum: 1}}
  .readinessProbe: ReadinessProbe
  .lifecycle: {cleared: {stopSignal: "true"}, .postStart .preStop: LifecycleHandler}
  .securityContext: SecurityContext

ResizePolicies:
  unique: [resourceName]
  each:
    .resourceName: {enum: [cpu, memory]}
    .restartPolicy:
      enum: [NotRequired, RestartContainer]
      rules:
        must be `NotRequired` in a pod that never restarts:
          "self == 'NotRequired' || pod.restartPolicy != 'Never'"

EnvName:
  syntax: {pattern: "[ -<>-~]+", must: be printable ASCII without `=`}
EnvVar:
  atMostOne: [value, valueFrom]
  .name: EnvName
  .valueFrom: EnvVarSource
EnvVarSource:
  one: [fieldRef, resourceFieldRef, configMapKeyRef, secretKeyRef, fileKeyRef]
  .configMapKeyRef .secretKeyRef: {required: [name], .name: Subdomain, .key: {syntax: data_key}}
  .resourceFieldRef: ResourceFieldSelector
  .fieldRef:
    is: FieldSelector
    .fieldPath:
      rules:
        must be a field of the pod that a variable can hold, such as `status.podIP`, not {}:
          "self.endsWith(']') || self in ['metadata.name', 'metadata.namespace', 'metadata.uid',
          'spec.nodeName', 'spec.host', 'spec.serviceAccountName', 'status.hostIP', 'status.hostIPs',
          'status.podIP', 'status.podIPs']"
EnvFrom:
  one: [configMapRef, secretRef]
  .prefix: EnvName
  .configMapRef .secretRef:
    required: [name]
    .name:
      syntax:
        pattern: "[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*(-*[-.]?-)?"
        length: 253
        must: be lower-case letters, digits, `-` and `.`, and start each part with a letter or digit

FieldSelector:
  defaults: {apiVersion: v1}
  .apiVersion: {enum: [v1]}
  .fieldPath:
    rules:
      must quote one key of `metadata.labels` or `metadata.annotations`, not {}:
        "!self.endsWith(']') || self.matches(\"^metadata[.](labels|annotations)[[]'.+']$\")
        && !format.qualifiedName().validate(self.startsWith('metadata.labels')
        ? self.substring(17, size(self) - 2)
        : self.substring(22, size(self) - 2).lowerAscii()).hasValue()"
ResourceFieldSelector:
  .resource:
    syntax:
      pattern: (limits|requests)[.](cpu|memory|ephemeral-storage|hugepages-.*)
      must: be a limit or a request, such as `limits.cpu` or `requests.memory`
  .divisor:
    rules:
      must be `1` or `1m` for CPU, and otherwise `1` or one unit such as `1Mi`:
        "self.matches(parent.resource.endsWith('.cpu') ? '^(0|1m?)$' : '^(0|1([kMGTPE]|[KMGTPE]i)?)$')"

VolumeMount:
  atMostOne: [subPath, subPathExpr]
  .name:
    rules:
      is {}, and the pod has no volume of that name:
        "pod.?volumes.orValue([]).exists(v, v.name == self)
        || root.?spec.volumeClaimTemplates.orValue([]).exists(c, c.metadata.?name.orValue('') == self)"
  .subPath .subPathExpr: RelativePath
  .mountPropagation:
    rules:
      can be `Bidirectional` only in a privileged container:
        "self != 'Bidirectional' || container.?securityContext.privileged.orValue(false)"
  .recursiveReadOnly:
    enum: [Disabled, IfPossible, Enabled]
    rules:
      needs `readOnly`, and no `mountPropagation`:
        "self == 'Disabled' || has(parent.readOnly) && parent.?mountPropagation.orValue('None') == 'None'"
VolumeDevice:
  .name:
    rules:
      must name a volume of the pod that is a claim:
        "pod.?volumes.orValue([]).exists(v,
        v.name == self && (has(v.persistentVolumeClaim) || has(v.ephemeral)))
        || root.?spec.volumeClaimTemplates.orValue([]).exists(c, c.metadata.?name.orValue('') == self)"
  .devicePath: PathWithoutBacksteps
  rules:
    shares its name or its path with a mount:
      "container.?volumeMounts.orValue([]).all(m, m.name != self.name && m.mountPath != self.devicePath)"

Resources:
  name: resources
  .limits .requests: ComputeResources
  .requests:
    each:
      rules:
        must not be above its limit:
          "!resources.?limits[?key].hasValue()
          || !quantity(self).isGreaterThan(quantity(resources.limits[key]))"
        needs an equal limit, since this resource cannot be overcommitted:
          "key == 'cpu' || key == 'memory'
          || !key.startsWith('hugepages-') && (!key.contains('/') || key.contains('kubernetes.io/'))
          || !quantity(self).isLessThan(quantity(resources.?limits[?key].orValue('1E')))"
  .limits:
    rules:
      cannot have huge pages without CPU or memory:
        "has(self.cpu) || has(self.memory) || !self.exists(name, name.startsWith('hugepages-'))
        || parent.?requests.cpu.hasValue() || parent.?requests.memory.hasValue()"
ContainerResources:
  is: Resources
  .claims:
    each:
      .request: DnsLabel
      .name:
        rules:
          must name one of the pod's `resourceClaims`:
            "pod.?resourceClaims.orValue([]).exists(claim, claim.name == self)"
PodResources:
  is: Resources NotOnWindows
  .claims: {maxItems: 0}
  .limits .requests:
    keys: {pattern: cpu|memory|hugepages-.+, must: "be `cpu`, `memory` or `hugepages-<size>`"}
  .limits:
    each:
      rules:
        must not be below a container's limit:
          "pod.containers.all(c,
          !quantity(self).isLessThan(quantity(c.resources.?limits[?key].orValue('0'))))"
  .requests:
    each:
      rules:
        must not be below the sum of the containers' requests:
          "quantity(self).asApproximateFloat() * 1.000000001 >= (pod.containers
          + pod.?initContainers.orValue([]).filter(c, has(c.restartPolicy))).map(c,
          quantity(c.resources.?requests[?key].orValue('0')).asApproximateFloat()).sum()"

Handler:
  .exec: {required: [command]}
  .tcpSocket: {.port: PortOrName}
  .httpGet:
    defaults: {path: /, scheme: HTTP}
    .port: PortOrName
    .httpHeaders:
      each:
        optional: [value]
        .name: {syntax: {pattern: "[-A-Za-z0-9]+", must: "be letters, digits and `-`"}}
Probe:
  is: Handler
  one: [exec, httpGet, tcpSocket, grpc]
  defaults: {timeoutSeconds: 1, periodSeconds: 10, successThreshold: 1, failureThreshold: 3}
  .grpc: {defaults: {service: ""}, .port: Port}
  .initialDelaySeconds .timeoutSeconds .periodSeconds .successThreshold .failureThreshold: Count
  .terminationGracePeriodSeconds: Positive
ReadinessProbe:
  is: Probe
  .terminationGracePeriodSeconds:
    rules:
      cannot be set on a readiness probe: "false"
LifecycleHandler:
  is: Handler
  one: [exec, httpGet, tcpSocket, sleep]
  .sleep:
    optional: [seconds]
    .seconds:
      minimum: 0
      rules:
        must not be above the pod's `terminationGracePeriodSeconds`:
          "self <= pod.terminationGracePeriodSeconds"

Identity: {minimum: 0, maximum: 2147483647}
SharedSecurityContext:
  .runAsUser .runAsGroup: Identity
  .seccompProfile: {is: Profile, .localhostProfile: RelativePath}
  .appArmorProfile:
    is: Profile
    .localhostProfile:
      syntax: {pattern: '\S(.*\S)?', length: 4095, must: be a name with no white space around it}
  .windowsOptions: WindowsOptions
  .runAsUser .runAsGroup .seccompProfile .appArmorProfile .seLinuxOptions: NotOnWindows
Profile:
  rules:
    .localhostProfile must be set if, and only if, the type is `Localhost`:
      "has(self.localhostProfile) == (self.type == 'Localhost')"
SecurityContext:
  is: SharedSecurityContext
  .capabilities .readOnlyRootFilesystem .privileged .allowPrivilegeEscalation .procMount: NotOnWindows
  .allowPrivilegeEscalation:
    rules:
      cannot be false in a container that is privileged or adds `CAP_SYS_ADMIN`:
        "self || !parent.?privileged.orValue(false)
        && !('CAP_SYS_ADMIN' in parent.?capabilities.add.orValue([]))"
  .procMount:
    rules:
      can be `Unmasked` only while the pod's `hostUsers` is false:
        "self != 'Unmasked' || !pod.?hostUsers.orValue(true)"
PodSecurityContext:
  is: SharedSecurityContext
  .fsGroup: Identity
  .supplementalGroups: {each: Identity}
  .seLinuxChangePolicy: {is: NotOnWindows, enum: [Recursive]}
  .sysctls: Sysctls
  .fsGroup .fsGroupChangePolicy .sysctls .supplementalGroups .supplementalGroupsPolicy: NotOnWindows
Sysctls:
  unique: [name]
  each:
    optional: [value]
    .name:
      syntax:
        pattern: "[a-z0-9]([-_a-z0-9]*[a-z0-9])?([./][a-z0-9]([-_a-z0-9]*[a-z0-9])?)*"
        length: 253
        must: be a kernel parameter such as `net.core.somaxconn`
      rules:
        belongs to a namespace that the pod shares with the host:
          "!(has(pod.hostNetwork) && self.matches('^net[./]') || has(pod.hostIPC) && self.matches(
          '^(kernel[./](sem|shm(all|max|mni|_rmid_forced)?|msg(max|mnb|mni)?)$|fs[./]mqueue[./])'))"
WindowsOptions:
  .gmsaCredentialSpecName: Subdomain
  .gmsaCredentialSpec: {syntax: {pattern: "(?s).+", length: 65536, must: not be empty}}
  .runAsUserName:
    syntax:
      pattern: '(([^\\/:*?"<>|.][^\\/:*?"<>|]{0,14}|[-A-Za-z0-9.]{1,255})\\)?(?![. ]+$)[^"/\\:;|=,+*?<>@\[\]\x00-\x1f]{1,104}'
      must: be a Windows user, perhaps after a domain and a backslash
  .hostProcess:
    rules:
      needs `hostNetwork`, and the same value in every container and in the pod:
        "(!self || has(pod.hostNetwork)) && cel.bind(shared,
        pod.securityContext.?windowsOptions.hostProcess, shared.orValue(self) == self
        && (pod.containers + pod.?initContainers.orValue([])).all(c,
        c.?securityContext.windowsOptions.hostProcess.or(shared).orValue(false) == self))"
  rules:
    cannot be set in a Linux pod: "!has(pod.os) || pod.os.name != 'linux'"

DnsConfig:
  .nameservers: {maxItems: 3, each: Ip}
  .options: {each: {required: [name]}}
  .searches:
    maxItems: 32
    each:
      syntax:
        pattern: "[.]|_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?([.]_?[a-z0-9]([-_a-z0-9]*[a-z0-9])?)*[.]?"
        length: 254
        must: be a lower-case domain name
    rules:
      must have at most 2,048 characters in all: "size(self.join(' ')) <= 2048"

Weighted: {.weight: {minimum: 1, maximum: 100}}
Affinity:
  .nodeAffinity:
    .requiredDuringSchedulingIgnoredDuringExecution: NodeSelector
    .preferredDuringSchedulingIgnoredDuringExecution:
      each: {is: Weighted, optional: [preference], .preference: NodeSelectorTerm}
  .podAffinity .podAntiAffinity:
    .requiredDuringSchedulingIgnoredDuringExecution: {each: PodAffinityTerm}
    .preferredDuringSchedulingIgnoredDuringExecution:
      each: {is: Weighted, .podAffinityTerm: PodAffinityTerm}
LabelKeys:
  is: QualifiedNames
  rules:
    needs a `labelSelector`: "has(parent.labelSelector)"
# A pod's own value for the key joins the selector before the server looks for repeats.
MatchLabelKeys:
  is: LabelKeys
  each:
    rules:
      is also a key of the `labelSelector`:
        "(root.kind == 'Pod' && root.metadata.?labels[?self].hasValue() ? 1 : 0)
        + (parent.?labelSelector.matchLabels[?self].hasValue() ? 1 : 0)
        + size(parent.?labelSelector.matchExpressions.orValue([]).filter(e, e.key == self)) < 2"
PodAffinityTerm:
  .labelSelector .namespaceSelector: LabelSelector
  .namespaces: {each: DnsLabel}
  .topologyKey: QualifiedName
  .matchLabelKeys: MatchLabelKeys
  .mismatchLabelKeys:
    is: LabelKeys
    each:
      rules:
        is also among the `matchLabelKeys`: "!(self in parent.?matchLabelKeys.orValue([]))"
TopologySpreadConstraint:
  .maxSkew: Positive
  .labelSelector: LabelSelector
  .minDomains:
    minimum: 1
    rules:
      needs `whenUnsatisfiable` to be `DoNotSchedule`: "parent.whenUnsatisfiable == 'DoNotSchedule'"
  .matchLabelKeys: MatchLabelKeys
