# A pod's volumes, claims, persistent volumes and the kinds that describe storage.
Volume:
  is: VolumeSources
  name: volume
  atMostOne: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, configMap, csi,
    downwardAPI, emptyDir, ephemeral, fc, flexVolume, flocker, gcePersistentDisk, gitRepo, glusterfs,
    hostPath, image, iscsi, nfs, persistentVolumeClaim, photonPersistentDisk, portworxVolume,
    projected, quobyte, rbd, scaleIO, secret, storageos, vsphereVolume]
  derived: {emptyDir: "size(self) == 1 ? {} : null"}
  .name: DnsLabel
  .emptyDir: {.sizeLimit: Amount}
  .secret: {is: Files KeysToPaths, required: [secretName]}
  .configMap: {is: Files KeysToPaths, required: [name]}
  .downwardAPI: Files DownwardApiFiles
  .projected: Projection
  .gitRepo: {.directory: RelativePath}
  .csi: {.driver: DriverName, .nodePublishSecretRef: {required: [name], .name: Subdomain}}
  .cinder .storageos: {.secretRef: {required: [name]}}
  .iscsi:
    .initiatorName:
      rules:
        leaves 63 characters for the volume's name and `targetPortal` together:
          "size(volume.name) + size(parent.targetPortal) < 64"
  .ephemeral:
    required: [volumeClaimTemplate]
    .volumeClaimTemplate:
      .spec: ClaimSpec
      .metadata:
        is: TemplateMetadata
        rules:
          can hold only `labels` and `annotations`: "self.all(name, name in ['labels', 'annotations'])"

FileMode: {minimum: 0, maximum: 511}
Files: {defaults: {defaultMode: 420}, .defaultMode: FileMode}
KeysToPaths: {.items: {each: {.path: FilePath, .mode: FileMode}}}
DownwardApiFiles:
  .items:
    each:
      one: [fieldRef, resourceFieldRef]
      .path: FilePath
      .mode: FileMode
      .resourceFieldRef: {is: ResourceFieldSelector, required: [containerName]}
      .fieldRef:
        is: FieldSelector
        .fieldPath:
          rules:
            must be the pod's name, namespace, uid, labels or annotations, not {}:
              "self.endsWith(']') || self in ['metadata.name', 'metadata.namespace', 'metadata.uid',
              'metadata.labels', 'metadata.annotations']"
Projection:
  is: Files
  .sources:
    each:
      atMostOne: [secret, configMap, downwardAPI, serviceAccountToken, clusterTrustBundle,
        podCertificate]
      .secret .configMap: {is: KeysToPaths, required: [name]}
      .downwardAPI: DownwardApiFiles
      .serviceAccountToken:
        defaults: {expirationSeconds: 3600}
        .expirationSeconds: {minimum: 600, maximum: 4294967296}
        .path: FilePath
    rules:
      must not write one path twice:
        "cel.bind(paths, self.map(s, s.?secret.or(s.?configMap).or(s.?downwardAPI).orValue({})
        .?items.orValue([]).map(item, item.path)).flatten(), size(paths.distinct()) == size(paths))"

DriverName:
  syntax:
    pattern: (?i)[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*
    length: 63
    must: be a domain name such as `ebs.csi.aws.com`
Byte: {minimum: 0, maximum: 255}

# The sources that a pod and a persistent volume have in common.
VolumeSources:
  .hostPath: {defaults: {type: ""}, .path: PathWithoutBacksteps}
  .nfs: {.path: {syntax: {pattern: (?s)/.*, must: be an absolute path}}}
  .awsElasticBlockStore .gcePersistentDisk: {.partition: Byte}
  .iscsi: Iscsi
  .fc: FibreChannel
  .azureDisk: AzureDisk
  .flexVolume: FlexVolume
  .flocker: Flocker
  .quobyte: Quobyte
  .scaleIO: {required: [volumeName], optional: [secretRef]}
  .storageos: {required: [volumeName], .volumeName .volumeNamespace: DnsLabel}
Iscsi:
  optional: [lun]
  .lun: Byte
  .iqn .initiatorName:
    syntax:
      pattern: 'iqn[.][0-9]{4}-[0-9]{2}[.][-.A-Za-z0-9]+:[^,;*&$|\s]+|eui.[A-Za-z0-9]{16}|naa.[A-Za-z0-9]{32}'
      must: be an iSCSI name that starts with `iqn`, `eui` or `naa`
  .chapAuthDiscovery .chapAuthSession:
    rules:
      needs a `secretRef`: "has(parent.secretRef)"
FibreChannel:
  one: [targetWWNs, wwids]
  .targetWWNs:
    rules:
      needs a `lun` from 0 to 255: "has(parent.lun) && parent.lun >= 0 && parent.lun <= 255"
AzureDisk:
  defaults: {readOnly: false, kind: Shared}
  .diskURI:
    rules:
      must start with `/subscriptions/` for a managed disk, and otherwise with `https://`:
        "self.startsWith(parent.kind == 'Managed' ? '/subscriptions/' : 'https://')"
FlexVolume:
  .options:
    keys:
      pattern: (?is)(?!([^/]*[.])?(kubernetes|k8s)[.]io(/|$)).*
      must: not be under `kubernetes.io` or `k8s.io`
Flocker:
  one: [datasetName, datasetUUID]
  .datasetName: {syntax: {pattern: "[^/]*", must: not hold `/`}}
Quobyte:
  .tenant: {maxLength: 64}
  .registry:
    syntax: {pattern: '(([^:,]*|\[[^,]*\]):[^:,]*(,|$))+', must: be `host:port` pairs joined by commas}

AccessModes:
  rules:
    cannot hold `ReadWriteOncePod` with another mode:
      "!('ReadWriteOncePod' in self) || self.all(mode, mode == 'ReadWriteOncePod')"

ClaimSpec:
  required: [accessModes]
  defaults: {volumeMode: Filesystem}
  .accessModes: AccessModes
  .selector: LabelSelector
  .storageClassName .volumeAttributesClassName: SubdomainOrEmpty
  .resources:
    required: [requests]
    .requests:
      rules:
        .storage is required, and must be above zero:
          "has(self.storage) && self.storage != '0' && !self.storage.startsWith('-')"
  .dataSource .dataSourceRef:
    .apiGroup: SubdomainOrEmpty
    .kind:
      rules:
        must be `PersistentVolumeClaim` when there is no `apiGroup`:
          "self == 'PersistentVolumeClaim' || parent.?apiGroup.orValue('') != ''"
  .dataSource:
    rules:
      must be the same as `dataSourceRef`: "!has(parent.dataSourceRef) || parent.dataSourceRef == self"

# A claim is taken as bound, in a class that lets it grow.
PersistentVolumeClaim:
  is: Object
  assigned: {metadata finalizers: "true"}
  .spec:
    is: ClaimSpec
    mutable: [resources, storageClassName, volumeName, volumeAttributesClassName]
    immutableIf:
      has(oldSelf.storageClassName): [storageClassName]
      has(oldSelf.volumeName): [volumeName]
    cleared:
      dataSource: "!has(self.dataSourceRef) && !oldRoot.?spec.dataSource.hasValue()
        && !([self.dataSource.?apiGroup.orValue(''), self.dataSource.?kind.orValue('')]
        in [['', 'PersistentVolumeClaim'], ['snapshot.storage.k8s.io', 'VolumeSnapshot']])"
    derived:
      dataSource: "self.?dataSourceRef.namespace.hasValue() ? null : self.?dataSourceRef.orValue(null)"
      dataSourceRef: "self.?dataSource.orValue(null)"
    assigned: {storageClassName: "!has(self.storageClassName)"}
    supplied: {volumeName: "!has(self.volumeName)"}
    .resources:
      immutable: [limits]
      .requests:
        rules:
          .storage can grow, and never shrink:
            "!quantity(self.storage).isLessThan(quantity(oldSelf.storage))"
          can change only in `storage`:
            "self.merge({'storage': ''}) == oldSelf.merge({'storage': ''})"
  rules:
    .metadata.annotations cannot change `volume.beta.kubernetes.io/storage-class`:
      "self.metadata.?annotations[?'volume.beta.kubernetes.io/storage-class']
      == oldSelf.metadata.?annotations[?'volume.beta.kubernetes.io/storage-class']
      || has(self.spec.storageClassName) && !has(oldSelf.spec.storageClassName)"

SecretReference: {required: [name, namespace], .name: Subdomain, .namespace: DnsLabel}
PersistentVolume:
  is: Object
  assigned: {metadata finalizers: "true"}
  .spec:
    is: VolumeSources
    required: [accessModes, capacity]
    one: [awsElasticBlockStore, azureDisk, azureFile, cephfs, cinder, csi, fc, flexVolume, flocker,
      gcePersistentDisk, glusterfs, hostPath, iscsi, local, nfs, photonPersistentDisk,
      portworxVolume, quobyte, rbd, scaleIO, storageos, vsphereVolume]
    defaults: {persistentVolumeReclaimPolicy: Retain, volumeMode: Filesystem}
    supplied: {claimRef: "true"}
    mutable: [accessModes, capacity, claimRef, csi, mountOptions, nodeAffinity,
      persistentVolumeReclaimPolicy, storageClassName, volumeAttributesClassName]
    immutableIf:
      has(oldSelf.nodeAffinity): [nodeAffinity]
      has(oldSelf.csi) != has(self.csi): [csi]
    .accessModes: AccessModes
    .capacity: {keys: {pattern: storage, must: be `storage`}, each: PositiveAmount}
    .storageClassName .volumeAttributesClassName: Subdomain
    .volumeAttributesClassName:
      rules:
        needs a `csi` source: "has(parent.csi)"
    .nodeAffinity: {required: [required], .required: NodeSelector}
    .persistentVolumeReclaimPolicy:
      rules:
        cannot be `Recycle` for the host's root folder:
          "self != 'Recycle' || !parent.?hostPath.path.orValue('').matches('^/[/.]*$')"
    .local:
      .path: PathWithoutBacksteps
      rules:
        needs a `nodeAffinity`: "has(parent.nodeAffinity)"
    .csi:
      mutable: [controllerExpandSecretRef]
      immutableIf:
        has(oldSelf.controllerExpandSecretRef): [controllerExpandSecretRef]
      .driver: DriverName
      .controllerPublishSecretRef .controllerExpandSecretRef: SecretReference
      .nodePublishSecretRef .nodeExpandSecretRef: SecretReference
    .cinder .storageos: {.secretRef: {required: [name, namespace]}}
    .iscsi: {.secretRef: {required: [name]}}
    .glusterfs: {.endpointsNamespace: DnsLabel}
    rules:
      .volumeAttributesClassName cannot be removed once it is set:
        "has(self.volumeAttributesClassName) || !has(oldSelf.volumeAttributesClassName)"

Parameters:
  maxProperties: 512
  keys: {pattern: (?s).+, must: not be empty}
StorageClass:
  is: Object
  defaults: {reclaimPolicy: Delete, volumeBindingMode: Immediate}
  immutable: [provisioner, parameters, reclaimPolicy, volumeBindingMode]
  .provisioner: {syntax: any_case_qualified_name}
  .reclaimPolicy: {enum: ["", Delete, Retain]}
  .parameters:
    is: Parameters RefusedIfEmpty
    refusedAgain: "true"
  .allowedTopologies:
    unique: [matchLabelExpressions]
    each:
      required: [matchLabelExpressions]
      .matchLabelExpressions:
        unique: [key]
        each: {.key: QualifiedName, .values: {unique: [""]}}
VolumeAttributesClass:
  is: Object
  required: [parameters]
  assigned: {metadata finalizers: "true"}
  immutable: [driverName, parameters]
  .driverName: {syntax: any_case_qualified_name}
  .parameters: Parameters
CSIDriver:
  is: Object
  .spec:
    defaults:
      attachRequired: true
      podInfoOnMount: false
      storageCapacity: false
      requiresRepublish: false
      seLinuxMount: false
      fsGroupPolicy: ReadWriteOnceWithFSType
      volumeLifecycleModes: [Persistent]
    cleared: {nodeAllocatableUpdatePeriodSeconds: "true"}
    immutable: [attachRequired, volumeLifecycleModes]
    .fsGroupPolicy: {enum: [ReadWriteOnceWithFSType, File, None]}
    .volumeLifecycleModes: {each: {enum: [Persistent, Ephemeral]}}
    .tokenRequests:
      unique: [audience]
      each: {optional: [audience], .expirationSeconds: {minimum: 600, maximum: 4294967296}}
  optional: [spec]
