# Admission webhooks and policies. Their CEL is not compiled here.
AloneIfWildcard:
  rules:
    cannot hold anything beside `*`: "size(self) == 1 || !('*' in self)"
NotBlank:
  syntax: {pattern: '(?s).*\S.*', must: not be empty}
RuleWithOperations:
  required: [operations, apiGroups, apiVersions, resources]
  defaults: {scope: "*"}
  .operations .apiGroups .apiVersions: AloneIfWildcard
  .apiVersions .resources: {each: NotBlank}
  .scope: {enum: [Cluster, Namespaced, "*"]}
  .resources:
    rules:
      must not hold what one of its wildcards covers:
        "self.all(index, one, self.all(later, other, later == index || one != '*/*'
        && (later < index || !other.contains('/') || !one.contains('/')
        || one != other.split('/')[0] + '/*' && one != '*/' + other.split('/')[1])))
        && (!('*' in self) || self.filter(each, !each.contains('/')).last().value() == '*')"
MatchConditions:
  maxItems: 64
  each: {.name: QualifiedName, .expression: NotBlank}

Webhook:
  defaults:
    failurePolicy: Fail
    matchPolicy: Equivalent
    namespaceSelector: {}
    objectSelector: {}
    timeoutSeconds: 10
  .name:
    syntax:
      pattern: "[a-z0-9]([-a-z0-9]*[a-z0-9])?([.][a-z0-9]([-a-z0-9]*[a-z0-9])?){2,}"
      length: 253
      must: be a domain name of at least three parts
  .rules: {each: RuleWithOperations}
  .sideEffects: {enum: [None, NoneOnDryRun]}
  .timeoutSeconds: {minimum: 1, maximum: 30}
  .namespaceSelector .objectSelector: LabelSelector
  .matchConditions: MatchConditions
  .admissionReviewVersions:
    unique: [""]
    each: {syntax: letter_label}
    rules:
      must hold `v1` or `v1beta1`: "'v1' in self || 'v1beta1' in self"
  .clientConfig:
    one: [url, service]
    .url:
      syntax:
        pattern: (?i)https://[^/?#@\s]+(/[^?#]*)?
        must: be an `https` URL with no user, query or fragment
    .service:
      defaults: {port: 443}
      .port: Port
      .path:
        syntax:
          pattern: (/[a-z0-9]([-a-z0-9.]*[a-z0-9])?)*/?
          must: start with `/`, and have lower-case names as its steps
ValidatingWebhookConfiguration:
  .webhooks: {is: Restless, each: Webhook}
MutatingWebhookConfiguration:
  .webhooks:
    is: Restless
    each:
      is: Webhook
      defaults: {reinvocationPolicy: Never}
      .reinvocationPolicy: {enum: [Never, IfNeeded]}

MatchResources:
  defaults: {matchPolicy: Equivalent, namespaceSelector: {}, objectSelector: {}}
  .namespaceSelector .objectSelector: LabelSelector
  .resourceRules .excludeResourceRules:
    each: {is: RuleWithOperations, .resourceNames: {unique: [""], each: {is: PathSegment, mayBeEmpty: true}}}
ValidatingAdmissionPolicy:
  .spec:
    required: [matchConstraints]
    some: [validations, auditAnnotations]
    defaults: {failurePolicy: Fail}
    .matchConstraints: {is: MatchResources, required: [resourceRules]}
    .matchConditions: MatchConditions
    .paramKind:
      required: [apiVersion, kind]
      .apiVersion:
        syntax:
          pattern: (([a-z0-9]([-.a-z0-9]*[a-z0-9])?)?/)?[a-z]([-a-z0-9]{0,61}[a-z0-9])?
          must: be a version such as `v1`, perhaps after a group and `/`
      .kind:
        syntax:
          pattern: (?i)[a-z]([-a-z0-9]{0,61}[a-z0-9])?
          must: be letters, digits and `-`, and start with a letter
    .variables:
      each:
        .name: {syntax: {pattern: "[_a-zA-Z][_a-zA-Z0-9]*", must: be a CEL identifier}}
        .expression: NotBlank
    .auditAnnotations: {maxItems: 20, unique: [key], each: {.key: {syntax: key_name}}}
    .validations:
      each:
        .expression: NotBlank
        .message: {syntax: {pattern: '\s*\S([^\n]*\S)?\s*', must: be one line of text}}
        .reason: {enum: [Forbidden, Invalid, RequestEntityTooLarge]}
ValidatingAdmissionPolicyBinding:
  .spec:
    required: [policyName, validationActions]
    .policyName: Subdomain
    .matchResources: MatchResources
    .validationActions:
      rules:
        cannot hold both `Deny` and `Warn`: "!('Deny' in self && 'Warn' in self)"
    .paramRef:
      required: [parameterNotFoundAction]
      one: [name, selector]
      .name: PathSegment
      .selector: LabelSelector
      .parameterNotFoundAction: {enum: [Allow, Deny]}
