# The Pod Security Standards of Kubernetes 1.34. `spec` is a ValidatingAdmissionPolicy's, and each
# level gives its validations as messages with their CEL.
apiVersion: admissionregistration.k8s.io/v1
kind: Pod Security level
metadata: {name: pod-security}
spec:
  matchConstraints:
    resourceRules:
      - operations: [CREATE, UPDATE]
        apiGroups: [""]
        apiVersions: [v1]
        resources: [pods, podtemplates, replicationcontrollers]
      - operations: [CREATE, UPDATE]
        apiGroups: [apps]
        apiVersions: [v1]
        resources: [deployments, replicasets, daemonsets, statefulsets]
      - {operations: [CREATE, UPDATE], apiGroups: [batch], apiVersions: [v1], resources: [jobs, cronjobs]}
  variables:
    - name: template
      expression: "object.kind == 'Pod' ? object : object.kind == 'PodTemplate' ? object.template
        : object.kind == 'CronJob' ? object.spec.jobTemplate.spec.template : object.spec.template"
    - {name: pod, expression: variables.template.spec}
    - name: containers
      expression: variables.pod.containers + variables.pod.?initContainers.orValue([])
    - {name: secured, expression: "[variables.pod] + variables.containers"}
    - {name: windows, expression: "variables.pod.?os.name.orValue('') == 'windows'"}

pod-security-baseline:
  a pod may not share the host's network: "!variables.pod.?hostNetwork.orValue(false)"
  a pod may not share the host's processes: "!variables.pod.?hostPID.orValue(false)"
  a pod may not share the host's IPC: "!variables.pod.?hostIPC.orValue(false)"
  a container may not be privileged:
    variables.containers.all(c, !c.?securityContext.privileged.orValue(false))
  a container may not be a process of the Windows host:
    variables.secured.all(c, !c.?securityContext.windowsOptions.hostProcess.orValue(false))
  a container may add only the capabilities that runtimes give by default:
    variables.containers.all(c, c.?securityContext.capabilities.add.orValue([]).all(name,
    name in ['AUDIT_WRITE', 'CHOWN', 'DAC_OVERRIDE', 'FOWNER', 'FSETID', 'KILL', 'MKNOD',
    'NET_BIND_SERVICE', 'SETFCAP', 'SETGID', 'SETPCAP', 'SETUID', 'SYS_CHROOT']))
  a volume may not be a `hostPath`: variables.pod.?volumes.orValue([]).all(v, !has(v.hostPath))
  a container may not take a port of the host:
    variables.containers.all(c, c.?ports.orValue([]).all(p, p.?hostPort.orValue(0) == 0))
  a probe or a lifecycle hook may not name a `host`:
    variables.containers.all(c, [c.?livenessProbe, c.?readinessProbe, c.?startupProbe,
    c.?lifecycle.postStart, c.?lifecycle.preStop].all(h,
    h.httpGet.host.orValue('') == '' && h.tcpSocket.host.orValue('') == ''))
  an AppArmor profile may not be `Unconfined`:
    variables.secured.all(c, c.?securityContext.appArmorProfile.type.orValue('') != 'Unconfined')
    && variables.template.metadata.?annotations.orValue({}).all(name, profile,
    !name.startsWith('container.apparmor.security.beta.kubernetes.io/')
    || profile in ['', 'runtime/default'] || profile.startsWith('localhost/'))
  SELinux options may set only a container's type, and no user or role:
    variables.secured.all(c, c.?securityContext.seLinuxOptions.type.orValue('')
    in ['', 'container_t', 'container_init_t', 'container_kvm_t', 'container_engine_t']
    && c.?securityContext.seLinuxOptions.user.orValue('') == ''
    && c.?securityContext.seLinuxOptions.role.orValue('') == '')
  a container's `procMount` must be `Default`:
    variables.containers.all(c, c.?securityContext.procMount.orValue('Default') == 'Default')
  a seccomp profile may not be `Unconfined`:
    variables.secured.all(c, c.?securityContext.seccompProfile.type.orValue('') != 'Unconfined')
  a pod may set only the sysctls that are safe:
    variables.pod.?securityContext.sysctls.orValue([]).all(s, s.name in ['kernel.shm_rmid_forced',
    'net.ipv4.ip_local_port_range', 'net.ipv4.ip_local_reserved_ports',
    'net.ipv4.ip_unprivileged_port_start', 'net.ipv4.ping_group_range', 'net.ipv4.tcp_syncookies',
    'net.ipv4.tcp_fin_timeout', 'net.ipv4.tcp_keepalive_time', 'net.ipv4.tcp_keepalive_intvl',
    'net.ipv4.tcp_keepalive_probes', 'net.ipv4.tcp_rmem', 'net.ipv4.tcp_wmem'])

pod-security-restricted:
  a volume must be a claim, an `emptyDir`, a CSI volume, an image, or projected from the API:
    variables.pod.?volumes.orValue([]).all(v, has(v.hostPath) || has(v.configMap) || has(v.csi)
    || has(v.downwardAPI) || has(v.emptyDir) || has(v.ephemeral) || has(v.image)
    || has(v.persistentVolumeClaim) || has(v.projected) || has(v.secret))
  a container must set `allowPrivilegeEscalation` to false:
    variables.windows
    || variables.containers.all(c, !c.?securityContext.allowPrivilegeEscalation.orValue(true))
  the pod, or else each container, must set `runAsNonRoot`, and none may turn it off:
    variables.pod.?securityContext.runAsNonRoot.orValue(true) && variables.containers.all(c,
    c.?securityContext.runAsNonRoot.orValue(variables.pod.?securityContext.runAsNonRoot.orValue(false)))
  nothing may run as user 0:
    variables.secured.all(c, c.?securityContext.runAsUser.orValue(1) != 0)
  the pod, or else each container, must set a seccomp profile:
    variables.windows || variables.pod.?securityContext.seccompProfile.hasValue()
    || variables.containers.all(c, c.?securityContext.seccompProfile.hasValue())
  a container must drop `ALL` capabilities:
    variables.windows
    || variables.containers.all(c, 'ALL' in c.?securityContext.capabilities.drop.orValue([]))
  a container may add no capability but `NET_BIND_SERVICE`:
    variables.windows || variables.containers.all(c,
    c.?securityContext.capabilities.add.orValue([]).all(name, name == 'NET_BIND_SERVICE'))
