# Definitions that several kinds share. docs/admission.md describes the keys.
Object:
  .metadata: {.finalizers: {each: Finalizer}}
Finalizer:
  rules:
    must have a domain, as in `example.com/cleanup`:
      "self.contains('/') || self in ['kubernetes', 'orphan', 'foregroundDeletion']"

# The server compares these before it drops what is empty, and so finds a change each time.
Restless:
  unsettled: is empty, which the server drops and yet counts as a change, so that kro applies the
    object again without end
# The same comparison, of what cannot change.
RefusedIfEmpty:
  unsettled: is empty, which the server drops and yet counts as a change, so that it refuses the
    next apply

Count: {minimum: 0}
Positive: {minimum: 1}
Port: {minimum: 1, maximum: 65535}
PortOrUnset: {minimum: 0, maximum: 65535}
PortOrName: {is: Port, syntax: port_name}
DnsLabel: {syntax: dns_label}
Subdomain: {syntax: subdomain}
SubdomainOrEmpty: {syntax: subdomain, mayBeEmpty: true}
PathSegment: {syntax: path_segment}
QualifiedName: {syntax: qualified_name}
QualifiedNames: {each: QualifiedName}
LabelValue: {syntax: label_value}
DataKeys: {keys: data_key}
Ip: {syntax: ip}
Labels: {keys: qualified_name, each: LabelValue}

CountOrPercent:
  minimum: 0
  syntax: {pattern: "[0-9]+%", must: "be a number, or a percentage such as `25%`"}
CountOrShare:
  minimum: 0
  syntax: {pattern: "0*(100|[0-9]{1,2})%", must: "be a number, or a percentage of at most `100%`"}
Amount:
  syntax: {pattern: "[^-].*", must: not be negative}
PositiveAmount:
  syntax: {pattern: "[^-0].*", must: be above zero}

RoutableIp:
  syntax: ip
  rules:
    must not be an unspecified, loopback or link-local address, as {} is:
      "!isIP(self) || cel.bind(address, ip(self), !(address.isUnspecified() || address.isLoopback()
      || address.isLinkLocalUnicast() || address.isLinkLocalMulticast()))"

PathWithoutBacksteps:
  rules:
    must not hold a `..` step: "!('/' + self + '/').contains('/../')"
RelativePath:
  is: PathWithoutBacksteps
  rules:
    must be a relative path: "!self.startsWith('/')"
FilePath:
  is: RelativePath
  rules:
    must not start with `..`: "!self.startsWith('..') || (self + '/').startsWith('../')"

TemplateMetadata:
  .labels: {keys: qualified_name, reportedAs: label, each: {is: LabelValue, reportedAs: label}}
  .annotations:
    keys: any_case_qualified_name
    reportedAs: label
    bulk:
      must hold at most 256 KiB:
        "self.transformList(name, text, size(name) + size(bytes(text))).sum() <= 262144"

Requirement:
  .values:
    rules:
      must be empty with this operator: "!(parent.operator in ['Exists', 'DoesNotExist'])"
  rules:
    .values is required with the operators `In` and `NotIn`:
      "has(self.values) || !(self.operator in ['In', 'NotIn'])"

LabelSelector:
  .matchLabels: Labels
  .matchExpressions:
    each:
      is: Requirement
      .key: QualifiedName
      .operator: {enum: [In, NotIn, Exists, DoesNotExist]}
      .values: {each: LabelValue}

NodeSelector:
  .nodeSelectorTerms:
    each:
      is: NodeSelectorTerm
      .matchExpressions: {each: {.values: {each: LabelValue}}}
NodeSelectorTerm:
  .matchExpressions:
    each:
      is: Requirement
      .key: QualifiedName
      rules:
        .values must hold exactly one value with the operators `Gt` and `Lt`:
          "!(self.operator in ['Gt', 'Lt']) || size(self.?values.orValue([])) == 1"
  .matchFields:
    each:
      required: [values]
      .key: {enum: [metadata.name]}
      .operator: {enum: [In, NotIn]}
      .values: {maxItems: 1, each: Subdomain}

Toleration:
  .key: QualifiedName
  .value:
    is: LabelValue
    rules:
      must be empty with the operator `Exists`: "parent.?operator.orValue('') != 'Exists'"
  .tolerationSeconds:
    rules:
      needs the effect `NoExecute`: "parent.?effect.orValue('') == 'NoExecute'"
  rules:
    .operator must be `Exists` when there is no `key`:
      "has(self.key) || self.?operator.orValue('') == 'Exists'"

# Amounts of what a container uses. A name with a foreign domain is an extended resource.
ComputeResources:
  is: ComputeResourceNames
  each:
    is: Amount
    rules:
      must be a whole number, and for huge pages a whole number of pages:
        "key == 'cpu' || key == 'memory' || (key.startsWith('hugepages-')
        ? isQuantity(key.substring(10)) && quantity(key.substring(10)).asApproximateFloat() >= 1.0
          && int(quantity(self).asApproximateFloat())
            % int(quantity(key.substring(10)).asApproximateFloat()) == 0
        : !key.contains('/') || key.contains('kubernetes.io/') || !self.endsWith('m'))"
ComputeResourceNames:
  keys:
    pattern: cpu|memory|ephemeral-storage|hugepages-[-\w.]{0,52}[A-Za-z0-9]|(?!requests[.])[a-z0-9]([-a-z0-9.]*[a-z0-9])?/[A-Za-z0-9]([-\w.]{0,61}[A-Za-z0-9])?
    must: be `cpu`, `memory`, `ephemeral-storage`, `hugepages-<size>` or a name with a domain
