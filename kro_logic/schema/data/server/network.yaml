# Services, their endpoints, ingresses and network policies.
Service:
  is: Object
  .spec: ServiceSpec
  .metadata: {.annotations: {each: ServiceAnnotation}}
ServiceAnnotation:
  rules:
    must be the same as the annotation `service.kubernetes.io/topology-aware-hints`:
      "key != 'service.kubernetes.io/topology-mode'
      || parent.annotations[?'service.kubernetes.io/topology-aware-hints'].orValue(self) == self"
    must be CIDRs joined by commas, on a `LoadBalancer`:
      "key != 'service.beta.kubernetes.io/load-balancer-source-ranges'
      || has(root.spec.loadBalancerSourceRanges) || root.spec.type == 'LoadBalancer'
      && (self.trim() == '' || self.split(',').all(each, isCIDR(each.trim())))"

OnlyForLoadBalancer:
  rules:
    can be set only when the type is `LoadBalancer`: "parent.type == 'LoadBalancer'"
NotForExternalName:
  rules:
    cannot be set when the type is `ExternalName`: "parent.type != 'ExternalName'"

ServiceSpec:
  name: service
  defaults: {type: ClusterIP, sessionAffinity: None}
  # A change of type takes with it what the new type has no use for, unless that changes too.
  cleared:
    clusterIP: "self.type == 'ExternalName' && self.?clusterIP == oldRoot.?spec.clusterIP"
    clusterIPs: "self.?clusterIPs == oldRoot.?spec.clusterIPs
      && (self.type == 'ExternalName' || self.?clusterIP != oldRoot.?spec.clusterIP)"
    ipFamilies: "self.type == 'ExternalName' && self.?ipFamilies == oldRoot.?spec.ipFamilies"
    ipFamilyPolicy: "self.type == 'ExternalName' && self.?ipFamilyPolicy == oldRoot.?spec.ipFamilyPolicy"
    externalTrafficPolicy: "!(self.type in ['NodePort', 'LoadBalancer'] || has(self.externalIPs))
      && self.?externalTrafficPolicy == oldRoot.?spec.externalTrafficPolicy"
    allocateLoadBalancerNodePorts: "self.type != 'LoadBalancer'
      && self.?allocateLoadBalancerNodePorts == oldRoot.?spec.allocateLoadBalancerNodePorts"
    loadBalancerClass: "self.type != 'LoadBalancer'
      && self.?loadBalancerClass == oldRoot.?spec.loadBalancerClass"
    healthCheckNodePort: "self.?healthCheckNodePort == oldRoot.?spec.healthCheckNodePort
      && (self.type != 'LoadBalancer' || self.?externalTrafficPolicy.orValue('') != 'Local')"
  derived:
    externalTrafficPolicy: "self.type in ['NodePort', 'LoadBalancer']
      || self.type == 'ClusterIP' && has(self.externalIPs) ? 'Cluster' : null"
    allocateLoadBalancerNodePorts: "self.type == 'LoadBalancer' ? true : null"
    clusterIP: "self.type == 'ExternalName' ? null : oldRoot.?spec.clusterIP.orValue(null)"
    clusterIPs: "has(self.clusterIP) ? [self.clusterIP] : null"
  rewritten:
    internalTrafficPolicy:
      "self.type == 'ExternalName' ? null : self.?internalTrafficPolicy.orValue('Cluster')"
    sessionAffinityConfig:
      "self.sessionAffinity == 'None' ? null : self.?sessionAffinityConfig.orValue({})"
  assigned:
    clusterIP: "self.type != 'ExternalName' && !has(self.clusterIP)"
    clusterIPs: "self.type != 'ExternalName' && !has(self.clusterIP)"
    ipFamilies: "self.type != 'ExternalName'"
    ipFamilyPolicy: "self.type != 'ExternalName' && !has(self.ipFamilyPolicy)"
    healthCheckNodePort: "!has(self.healthCheckNodePort) && self.type == 'LoadBalancer'
      && self.externalTrafficPolicy == 'Local'"
  immutableIf:
    has(self.clusterIP) && self.type != 'ExternalName' && oldSelf.type != 'ExternalName': [clusterIP]
    self.type == 'LoadBalancer' && oldSelf.type == 'LoadBalancer': [loadBalancerClass]
    has(self.healthCheckNodePort) && oldSelf.type == 'LoadBalancer' && oldSelf.externalTrafficPolicy == 'Local':
      [healthCheckNodePort]
  rules:
    .ports is required, unless the Service is headless or an `ExternalName`:
      "has(self.ports) || self.type == 'ExternalName' || self.?clusterIP.orValue('') == 'None'"
    .externalName must be a lower-case domain name when the type is `ExternalName`:
      "self.type != 'ExternalName' || !format.dns1123Subdomain().validate(
      (self.?externalName.orValue('') + '/').replace('./', '/').replace('/', '', 1)).hasValue()"
  .selector: Labels
  .ports: {unique: [name, nodePort protocol], each: ServicePort}
  .clusterIP:
    is: NotForExternalName
    rules:
      must be an IP address or `None`, not {}: "self == 'None' || isIP(self)"
      cannot be `None` for a `NodePort` or a `LoadBalancer`:
        "self != 'None' || !(parent.type in ['NodePort', 'LoadBalancer'])"
  .clusterIPs:
    maxItems: 2
    rules:
      can hold two addresses only with a dual-stack `ipFamilyPolicy`:
        "size(self) == 1 || parent.?ipFamilyPolicy.orValue('SingleStack') != 'SingleStack'"
      must start with `clusterIP`, and may add an address of the other family:
        "self[0] == parent.?clusterIP.orValue('') && (size(self) == 1
        || isIP(self[0]) && isIP(self[1]) && ip(self[0]).family() != ip(self[1]).family())"
  .ipFamilies:
    is: NotForExternalName
    maxItems: 2
    unique: [""]
    each: {enum: [IPv4, IPv6]}
    rules:
      can hold two families only with a dual-stack `ipFamilyPolicy`:
        "size(self) == 1 || parent.?ipFamilyPolicy.orValue('SingleStack') != 'SingleStack'
        || parent.?clusterIP.orValue('') == 'None' && !has(parent.selector) && !has(parent.ipFamilyPolicy)"
      must be the families of the `clusterIPs`, in their order:
        "parent.?clusterIPs.orValue([]).all(index, address, index >= size(self) || !isIP(address)
        || self[index] == 'IPv' + string(ip(address).family()))"
      cannot change its first family:
        "self[0] == oldSelf[0] || parent.?clusterIP.orValue('') == 'None' && !has(parent.selector)"
  .ipFamilyPolicy: NotForExternalName
  .externalIPs: {each: RoutableIp}
  .externalTrafficPolicy:
    rules:
      needs a `NodePort`, a `LoadBalancer` or `externalIPs`:
        "parent.type in ['NodePort', 'LoadBalancer'] || parent.type == 'ClusterIP' && has(parent.externalIPs)"
  .healthCheckNodePort:
    is: NodePort
    rules:
      needs a `LoadBalancer` whose `externalTrafficPolicy` is `Local`:
        "parent.type == 'LoadBalancer' && parent.externalTrafficPolicy == 'Local'"
  .allocateLoadBalancerNodePorts: OnlyForLoadBalancer
  .loadBalancerClass: OnlyForLoadBalancer QualifiedName
  .loadBalancerSourceRanges: {is: OnlyForLoadBalancer, each: {syntax: padded_cidr}}
  .trafficDistribution: {enum: [PreferClose, PreferSameZone, PreferSameNode]}
  .sessionAffinityConfig:
    defaults: {clientIP: {}}
    .clientIP:
      defaults: {timeoutSeconds: 10800}
      .timeoutSeconds: {minimum: 1, maximum: 86400}

ServicePort:
  rewritten: {targetPort: "self.targetPort in [0, ''] ? self.port : self.targetPort"}
  cleared:
    nodePort: "root.spec.?type.orValue('ClusterIP') in ['ClusterIP', 'ExternalName']
      && oldRoot.?spec.ports.orValue([]).exists(was, was.?nodePort == self.?nodePort)"
  assigned:
    nodePort: "!has(self.nodePort) && (root.spec.type == 'NodePort'
      || root.spec.type == 'LoadBalancer' && root.spec.allocateLoadBalancerNodePorts)"
  rules:
    .name is required when a Service has several ports: "has(self.name) || size(service.ports) == 1"
  .name: DnsLabel
  .port: Port
  .targetPort: {is: PortOrUnset, syntax: port_name, mayBeEmpty: true}
  .appProtocol: QualifiedName
  .nodePort:
    is: NodePort
    rules:
      cannot be set when the type is `ClusterIP`: "service.type != 'ClusterIP'"
NodePort:
  is: PortOrUnset
  rules:
    must be from 30000 to 32767, the default range of node ports, not {}:
      "!(service.type in ['NodePort', 'LoadBalancer']) || self >= 30000 && self <= 32767"

Endpoints:
  is: Object
  .subsets:
    each:
      some: [addresses, notReadyAddresses]
      .addresses .notReadyAddresses: {each: {.ip: RoutableIp, .hostname: DnsLabel, .nodeName: Subdomain}}
      .ports:
        each:
          defaults: {protocol: TCP}
          .name: DnsLabel
          .port: Port
          .appProtocol: QualifiedName
          rules:
            .name is required when a subset has several ports: "has(self.name) || size(parent.ports) == 1"

EndpointSlice:
  is: Object
  optional: [endpoints]
  immutable: [addressType]
  .ports:
    maxItems: 20000
    unique: [name]
    each:
      defaults: {name: "", protocol: TCP}
      .name: {is: DnsLabel, mayBeEmpty: true}
      .appProtocol: QualifiedName
  .endpoints:
    maxItems: 1000
    each:
      cleared: {deprecatedTopology: "true"}
      .hostname: DnsLabel
      .nodeName: Subdomain
      .hints: {.forZones: {maxItems: 8, unique: [name], each: {optional: [name], .name: LabelValue}}}
      .addresses:
        maxItems: 100
        each:
          rules:
            must be a routable address of the slice's `addressType`, not {}:
              "root.addressType == 'FQDN' ? self.matches('^[a-z0-9][-a-z0-9]*([.][a-z0-9][-a-z0-9]*)+[.]?$')
              : isIP(self) && cel.bind(address, ip(self),
              root.addressType == 'IPv' + string(address.family()) && !(address.isUnspecified()
              || address.isLoopback() || address.isLinkLocalUnicast() || address.isLinkLocalMulticast()))"

Ingress:
  is: Object
  .spec:
    some: [rules, defaultBackend]
    .defaultBackend: IngressBackend
    .ingressClassName:
      is: Subdomain
      rules:
        must be the same as the annotation `kubernetes.io/ingress.class`:
          "oldRoot != null || root.metadata.?annotations[?'kubernetes.io/ingress.class'].orValue(self) == self"
    .tls: {each: {.hosts: {each: IngressHost}, .secretName: Subdomain}}
    .rules:
      each:
        .host:
          is: IngressHost
          rules:
            must be a name, not an IP address: "self.split('.').size() != 4 || !isIP(self)"
        .http: {.paths: {each: IngressPath}}
IngressHost:
  syntax:
    pattern: ([*][.])?[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?)*
    length: 253
    must: be a lower-case domain name, which may start with `*.`
IngressPath:
  .backend: IngressBackend
  .path:
    syntax: {pattern: (?s)/.*, must: start with `/`}
    rules:
      must not hold `//`, `%2F`, or a `.` or `..` step:
        "parent.pathType == 'ImplementationSpecific' || !(self.contains('//')
        || self.lowerAscii().contains('%2f') || (self + '/').contains('/./') || (self + '/').contains('/../'))"
  rules:
    .path is required when `pathType` is `Exact` or `Prefix`:
      "has(self.path) || self.pathType == 'ImplementationSpecific'"
TypedReference:
  .apiGroup: Subdomain
  .kind .name: PathSegment
IngressBackend:
  one: [service, resource]
  .resource: TypedReference
  .service:
    .name: {syntax: letter_label}
    .port: {one: [name, number], .name: {syntax: port_name}, .number: PortOrUnset}

IngressClass:
  is: Object
  .spec:
    required: [controller]
    immutable: [controller]
    .controller: {is: DomainPath, maxLength: 250}
    .parameters:
      is: TypedReference
      defaults: {scope: Cluster}
      .scope: {enum: [Cluster, Namespace]}
      .namespace: DnsLabel
      rules:
        .namespace must be set if, and only if, the scope is `Namespace`:
          "has(self.namespace) == (self.scope == 'Namespace')"

NetworkPolicy:
  is: Object
  .spec:
    is: Restless
    optional: [podSelector]
    derived: {policyTypes: "has(self.egress) ? ['Ingress', 'Egress'] : ['Ingress']"}
    .podSelector: LabelSelector
    .policyTypes: {maxItems: 2, unsettled: ""}
    .ingress .egress: {each: {.ports: {each: PolicyPort}}}
    .ingress: {each: {.from: PolicyPeers}}
    .egress: {each: {.to: PolicyPeers}}
PolicyPort:
  defaults: {protocol: TCP}
  .port: PortOrName
  .endPort:
    is: Port
    rules:
      needs a `port` that is a number, and no higher:
        "has(parent.port) && type(parent.port) == int && parent.port <= self"
PolicyPeers:
  each:
    some: [podSelector, namespaceSelector, ipBlock]
    .podSelector .namespaceSelector: LabelSelector
    .ipBlock:
      rules:
        cannot be set together with a selector: "!has(parent.podSelector) && !has(parent.namespaceSelector)"
      .cidr: {syntax: cidr}
      .except:
        each:
          syntax: cidr
          rules:
            must be a smaller range inside `cidr`:
              "!isCIDR(self) || !isCIDR(parent.cidr) || cidr(parent.cidr).containsCIDR(self)
              && cidr(self).prefixLength() > cidr(parent.cidr).prefixLength()"
