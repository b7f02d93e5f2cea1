# What becomes of a field's zero value: `""`, `0`, `false`, `[]` or `{}`. It follows from the field's
# Go type in k8s.io/api. An entry is the end of a path of fields, which starts with the kind, and the
# longest one decides. With no entry, the zero is kept.
Zeros:
  # Stored as if it were not written.
  dropped:
    PersistentVolume.spec.storageClassName ReplicationController.spec.selector Secret.type
    Service.spec.selector Service.spec.type accessModes action add addresses admissionReviewVersions
    allocatedResourceStatuses allocatedResources allowedTopologies annotations apiGroups apiVersion
    apiVersions args audience auditAnnotations binaryData caBundle capacity cephfs.path
    certificateChainPath chapAuthDiscovery chapAuthSession cidrs claimRef.kind claimRef.name claims
    clusterIP clusterIPs clusterRoleSelectors clusterScope command concurrencyPolicy conditions
    conditions.reason configMap.name configMapKeyRef.name configMapRef.name containers
    controllerExpandSecretRef.name controllerPublishSecretRef.name credentialBundlePath data
    datasetName datasetUUID default defaultRequest deprecatedTopology description directory
    dnsPolicy drivers drop effect egress endpoints env env.value envFrom ephemeralContainers except
    excludeResourceRules excludeResourceRules.resources exitCodes.operator externalID externalIPs
    externalName externalTrafficPolicy extra failureThreshold fieldPath finalizers forNodes forZones
    from fsType generateName generation gitRepo.revision globalDefault group groups hard
    healthCheckNodePort host hostAliases hostIP hostIPC hostNetwork hostPID hostPort hostname
    hostnames hosts httpGet.path httpHeaders image imagePullPolicy imagePullSecrets
    imagePullSecrets.name ingress initContainers initialDelaySeconds ipFamilies iscsiInterface items
    keyPath keyType keyring labels level limits loadBalancerIP loadBalancerSourceRanges
    managedFields matchConditions matchExpressions matchFields matchLabelExpressions matchLabelKeys
    matchLabels max maxLimitRequestRatio medium message messageExpression metadata.name metrics min
    minReadySeconds mismatchLabelKeys monitors mountOptions nameservers namespace namespaces
    nodeExpandSecretRef.name nodePort nodePublishSecretRef.name nodeSelector nodeSelectorTerms
    nodeStageSecretRef.name nonResourceRules nonResourceURLs notReadyAddresses number
    onPodConditions operations options options.name ownerReferences paramKind.kind paramRef.name
    parameters parentRef.name parentRef.resource partition paths paths.path paused periodSeconds
    persistentVolumeReclaimPolicy phase podCIDR podCIDRs podCertificate.signerName podFixed
    podManagementPolicy policies policyName policyTypes pool port.name portals ports ports.name
    ports.protocol preferredDuringSchedulingIgnoredDuringExecution prefix priorityClassName
    protectionDomain providerID publishNotReadyAddresses pullPolicy readOnly readinessGates
    reference request requests requiredDuringSchedulingIgnoredDuringExecution resizePolicy
    resourceClaims resourceFieldRef.containerName resourceNames resourceRules
    resourceRules.resources resourceVersion restartPolicyRules role rules rules.resources
    schedulerName schedulingGates scheme scopes seLinuxOptions.type searches secret.name secretFile
    secretKeyRef.name secretName secretRef.kind secretRef.name secrets secrets.kind secrets.name
    selfLink serviceAccountName sessionAffinity sources spec.controller spec.nodeName spec.overhead
    spec.restartPolicy spec.serviceAccount sslEnabled stdin stdinOnce storageClassName storageMode
    storagePolicyID storagePolicyName storagePool strategy.type stringData subPath subPathExpr
    subdomain subjects subjects.apiGroup subsets successThreshold supplementalGroups sysctls taints
    taints.value targetContainerName targetRef.kind targetRef.name targetVolumeAttributesClassName
    targetWWNs tenant terminationMessagePath terminationMessagePolicy timeoutSeconds tls to
    tokenRequests tolerations tolerations.key tolerations.operator tolerations.value topologyKeys
    topologySpreadConstraints tty uid unschedulable updateStrategy.type usages user username
    validationActions validations values variables verbs volumeAttributes volumeClaimTemplates
    volumeClaimTemplates.kind volumeDevices volumeLifecycleModes volumeMounts volumeName
    volumeNamespace volumes webhooks whenDeleted whenScaled workingDir wwids
  # Stored even if it is not written.
  filled:
    CSIStorageCapacity.storageClassName Deployment.spec.strategy VolumeAttachment.spec.nodeName
    addressType attacher azureFile.secretName backend cidr claimName clientConfig conditionType
    configMap.namespace configSource.configMap.name container containerPort describedObject
    devicePath diskName diskURI divisor driver driverName endpoints.conditions expression
    fieldRef.fieldPath fileKeyRef.volumeName gateway glusterfs.endpoints handSize handler ip iqn
    iscsi.lun jobTemplate key kind kubeletConfigKey limitResponse matchingPrecedence maxReplicas
    maxSkew metadata metric mountPath name nodeID operator ownerReferences.apiVersion
    ownerReferences.uid path pdID pdName podAffinityTerm policies.periodSeconds port preference
    priorityLevelConfiguration provisioner queueLengthLimit queues rbd.image registry repository
    resizePolicy.restartPolicy resourceFieldRef.resource resourceName resources revision roleRef
    roleRef.apiGroup rules.action scaleTargetRef schedule scopeName seconds server service.namespace
    serviceAccount.namespace serviceName shareName source spec spec.podSelector spec.ports.port
    spec.signerName start status subsets.ports.port system taints.effect target targetPort
    targetPortal template tokenRequests.audience topologyKey type updateStrategy value
    valueExpression volume volumeHandle volumeID volumePath weight whenUnsatisfiable
  # Exceptions to shorter entries.
  kept:
    CSIStorageCapacity.capacity ControllerRevision.data EndpointSlice.ports.name
    EndpointSlice.ports.protocol Pod.spec.resources ReplicationController.spec.template
    azureDisk.fsType azureDisk.kind azureDisk.readOnly clientConfig.service.port
    clientIP.timeoutSeconds clusterTrustBundle.name dataSourceRef.namespace egress.ports.protocol
    endpoints.hostname hostPath.type ingress.ports.protocol local.fsType
    nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution options.value parameters.namespace
    ports.port rollingUpdate.partition service.path spec.parameters spec.storageClassName
    subjects.group subjects.user target.value template.spec.resources volumes.csi.fsType
    volumes.csi.readOnly volumes.image webhooks.timeoutSeconds
