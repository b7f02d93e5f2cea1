# Namespaces and their limits, configuration, and access.
Namespace:
  is: Object
  rewritten:
    metadata: "has(self.metadata.name) ? self.metadata.merge({'labels': self.metadata.?labels.orValue({})
      .merge({'kubernetes.io/metadata.name': self.metadata.name})}) : self.metadata"
  .spec:
    rewritten:
      finalizers: "cel.bind(given, oldRoot.?spec.finalizers.or(self.?finalizers).orValue([]),
        'kubernetes' in given ? given : given + ['kubernetes'])"
    .finalizers: {each: QualifiedName Finalizer}

ServiceAccount:
  is: Object
  .secrets:
    each:
      cleared:
        {apiVersion: "true", kind: "true", namespace: "true", uid: "true", fieldPath: "true",
        resourceVersion: "true"}

ConfigMap:
  is: Object
  immutableIf:
    oldSelf.?immutable.orValue(false): [immutable, data, binaryData]
  .data .binaryData: DataKeys
  .binaryData:
    is: RefusedIfEmpty
    refusedAgain: root.?immutable.orValue(false)
    each:
      rules:
        is also a key of `data`: "!parent.?data[?key].hasValue()"
  bulk:
    .data must hold at most 1 MiB, with `binaryData`:
      "self.?data.orValue({}).transformList(name, text, size(bytes(text))).sum()
      + self.?binaryData.orValue({}).transformList(name, text, size(text) * 3 / 4 - 2).sum() <= 1048576"

Secret:
  is: Object
  defaults: {type: Opaque}
  immutable: [type]
  immutableIf:
    oldSelf.?immutable.orValue(false): [immutable, data]
  .data:
    is: DataKeys RefusedIfEmpty
    refusedAgain: root.?immutable.orValue(false)
    each:
      parses:
        must be a JSON object in a Secret of this type:
          "!key.startsWith('.docker') || parent.type != 'kubernetes.io/' + key.substring(1)
          || type(json.unmarshal(string(base64.decode(self)))) in [map, null_type]"
    bulk:
      must hold at most 1 MiB: "self.transformList(name, text, size(text) * 3 / 4 - 2).sum() <= 1048576"
  .type:
    rules:
      is {}, which needs the keys `tls.crt` and `tls.key`:
        "self != 'kubernetes.io/tls' || ['tls.crt', 'tls.key'].all(name, name in parent.?data.orValue({}))"
      is {}, which needs the key `username` or `password`:
        "self != 'kubernetes.io/basic-auth' || parent.?data.username.hasValue() || parent.?data.password.hasValue()"
      is {}, which needs a value for the key `ssh-privatekey`:
        "self != 'kubernetes.io/ssh-auth' || parent.?data['ssh-privatekey'].orValue('') != ''"
      is {}, which needs the key `.dockerconfigjson`:
        "self != 'kubernetes.io/dockerconfigjson' || parent.?data['.dockerconfigjson'].hasValue()"
      is {}, which needs the key `.dockercfg`:
        "self != 'kubernetes.io/dockercfg' || parent.?data['.dockercfg'].hasValue()"
      is {}, which needs the annotation `kubernetes.io/service-account.name`:
        "self != 'kubernetes.io/service-account-token'
        || parent.metadata.?annotations['kubernetes.io/service-account.name'].orValue('') != ''"

LimitRange:
  is: Object
  .spec:
    optional: [limits]
    .limits: {unique: [type], each: LimitRangeItem}
LimitRangeItem:
  rewritten:
    default: "self.type != 'Container' ? self.?default.orValue(null)
      : cel.bind(all, self.?max.orValue({}).merge(self.?default.orValue({})), all == {} ? null : all)"
    defaultRequest: "self.type != 'Container' ? self.?defaultRequest.orValue(null)
      : cel.bind(all, self.?min.orValue({}).merge(self.?default.orValue({}))
        .merge(self.?defaultRequest.orValue({})), all == {} ? null : all)"
  .type:
    is: QualifiedName
    rules:
      must be `Container`, `Pod`, `PersistentVolumeClaim` or a name with a domain:
        "self in ['Container', 'Pod', 'PersistentVolumeClaim'] || self.contains('/')"
      is {}, which needs a `min` or a `max` of `storage`:
        "self != 'PersistentVolumeClaim' || parent.?min.storage.hasValue() || parent.?max.storage.hasValue()"
  .min .max .default .defaultRequest .maxLimitRequestRatio:
    keys: qualified_name
    each:
      rules:
        is not a resource that this type of limit has:
          "key.contains('/') || key.matches(parent.type in ['Container', 'Pod']
          ? '^(cpu|memory|ephemeral-storage|hugepages-.*)$'
          : '^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)|(requests[.])?storage'
          + '|(requests[.])?hugepages-.*|pods|configmaps|secrets|resourcequotas|persistentvolumeclaims'
          + '|services([.](nodeports|loadbalancers))?|replicationcontrollers)$')"
  .default .defaultRequest:
    rules:
      cannot be set when the type is `Pod`: "parent.type != 'Pod'"
    each:
      rules:
        must not be below `min`:
          "!quantity(self).isLessThan(quantity(parent.?min[?key].orValue(self)))"
  .min .default .defaultRequest:
    each:
      rules:
        must not be above `max`:
          "!quantity(self).isGreaterThan(quantity(parent.?max[?key].orValue(self)))"
  .defaultRequest:
    each:
      rules:
        must not be above `default`:
          "!quantity(self).isGreaterThan(quantity(parent.?default[?key].orValue(self)))"
        must equal `default`, since this resource cannot be overcommitted:
          "!key.startsWith('hugepages-') && (!key.contains('/') || key.contains('kubernetes.io/'))
          || !quantity(self).isLessThan(quantity(parent.?default[?key].orValue(self)))"
  .maxLimitRequestRatio:
    each:
      rules:
        must be from 1 to `max` divided by `min`:
          "cel.bind(ratio, quantity(self).asApproximateFloat(), ratio >= 1.0
          && (parent.?min[?key].orValue('0') == '0' || !parent.?max[?key].hasValue()
          || ratio <= quantity(parent.max[key]).asApproximateFloat()
          / quantity(parent.min[key]).asApproximateFloat() * 1.000000001))"

ResourceQuota:
  is: Object
  .spec:
    rules:
      .scopes cannot change once the object exists:
        "sets.equivalent(self.?scopes.orValue([]), oldSelf.?scopes.orValue([]))"
    .hard:
      keys: qualified_name
      each:
        is: Amount
        rules:
          is not a resource that a quota can limit; a count of objects is `count/<resource>`:
            "key.contains('/') || key.matches('^((requests[.]|limits[.])?(cpu|memory|ephemeral-storage)'
            + '|requests[.]storage|(requests[.])?hugepages-.*|pods|configmaps|secrets|resourcequotas'
            + '|services([.](nodeports|loadbalancers))?|replicationcontrollers|persistentvolumeclaims)$')"
          must be a whole number:
            "!self.endsWith('m') || key.contains('kubernetes.io/') || key.startsWith('requests.')
            || key.matches('^(limits[.])?(cpu|memory|ephemeral-storage|hugepages-.*)$')"
          cannot be limited under the quota's scopes:
            "key.contains('/') || (parent.?scopes.orValue([])
            + parent.?scopeSelector.matchExpressions.orValue([]).map(e, e.scopeName)).all(scope,
            key.matches(scope == 'BestEffort' ? '^pods$'
            : scope == 'VolumeAttributesClass' ? '^(persistentvolumeclaims|requests[.]storage)$'
            : '^(pods|(requests[.]|limits[.])?(cpu|memory))$'))"
    .scopes:
      rules:
        must not hold a scope and its opposite: "!self.exists(scope, 'Not' + scope in self)"
    .scopeSelector:
      .matchExpressions:
        rules:
          must not hold a scope and its opposite:
            "!self.exists(one, self.exists(other, other.scopeName == 'Not' + one.scopeName))"
        each:
          is: Requirement
          .operator:
            rules:
              must be `Exists` for this scope:
                "self == 'Exists' || parent.scopeName in ['PriorityClass', 'VolumeAttributesClass']"

Lease:
  .spec:
    cleared: {strategy: "true", preferredHolder: "true"}
    .leaseDurationSeconds: Positive
    .leaseTransitions: Count

PolicyRule:
  rules:
    .apiGroups is required in a rule for resources: "has(self.apiGroups) || has(self.nonResourceURLs)"
    .resources is required, unless the rule has `nonResourceURLs`:
      "has(self.resources) || has(self.nonResourceURLs)"
  .nonResourceURLs:
    rules:
      cannot be set in a namespace's Role: "root.kind != 'Role'"
      cannot be set in a rule for resources:
        "!has(parent.apiGroups) && !has(parent.resources) && !has(parent.resourceNames)"
Role:
  is: Object
  .rules: {each: PolicyRule}
ClusterRole:
  is: Role
  supplied: {rules: has(self.aggregationRule)}
  .aggregationRule:
    required: [clusterRoleSelectors]
    .clusterRoleSelectors: {each: LabelSelector}

RoleBinding:
  is: Object
  immutable: [roleRef]
  .roleRef:
    optional: [apiGroup]
    rewritten: {apiGroup: "self.apiGroup == '' ? 'rbac.authorization.k8s.io' : self.apiGroup"}
    .apiGroup: {enum: ["", rbac.authorization.k8s.io]}
    .kind: {enum: [Role, ClusterRole]}
    .name: PathSegment
  .subjects:
    each:
      derived: {apiGroup: "self.kind in ['User', 'Group'] ? 'rbac.authorization.k8s.io' : null"}
      .kind: {enum: [ServiceAccount, User, Group]}
      .apiGroup:
        rules:
          must be empty for a ServiceAccount, and otherwise `rbac.authorization.k8s.io`:
            "parent.kind != 'ServiceAccount' && self == 'rbac.authorization.k8s.io'"
      .name:
        rules:
          must be a ServiceAccount's name, which {} cannot be:
            "parent.kind != 'ServiceAccount' || !format.dns1123Subdomain().validate(self).hasValue()"
ClusterRoleBinding:
  is: RoleBinding
  .roleRef: {.kind: {enum: [ClusterRole]}}
  .subjects:
    each:
      rules:
        .namespace is required for a ServiceAccount: "has(self.namespace) || self.kind != 'ServiceAccount'"
