%% What checks derive
%! crd_path_start(Part, Start: Part): the part's path is to be followed from this schema.
%! crd_compiled(Rule: Part, Field: Name): its `rule` or `messageExpression` compiles to the right type.
%! crd_uncompiled(Rule: Part): its `rule` does not.

%% Parts
%! crd_part(Part, Role: Word, Origin: Word): what it is, such as a `version` or a `schema`, in a CRD that is `generated` or from a `file`.
%! crd_child(Part, Field: Name, Key: Term, Child: Part): a part under the field: the `only` one, or by its key, position or id.
%! crd_field(Part, Field: Name, Constant): another field, with its text or boolean, or else `set` or `list`.
%! crd_entry(Part, Field: Name, Position, Text): an item of a list of texts.
%! crd_has(Part, Field: Name): it has the field, of either kind.
%! crd_flaw(Part, Index: Number, Topic: Word, Field: Name, Problem: Text): something in it does not decode, parse or validate.
%! crd_flaw_choice(Part, Index: Number, Meant: Text): what may have been meant there.
%! crd_misspelt(Part): it has an unknown field.
%! crd_accepts(Role: Word, Field: Name, Text): one of the few values that the field takes.
%! crd_unsupported(Part, Role: Word, Field: Name): the field has none of them.
%! crd_name(Crd: Part, Name, Wanted: Name): its name, and the one that its plural and group make.
%! crd_domain(Crd: Part, Domain: Text, Approval: Word): the last two labels of its group, and the state of its approval annotation.
%! crd_kind_length(Names: Part, Length: Number): that of the kind.
%! crd_varies(Spec: Part, Field: Name): the versions differ in `schema` or in `selectableFields`.

%% Schemas
%! crd_root(Schema: Part): an `openAPIV3Schema`.
%! crd_type(Part, Type: Text): its `type`.
%! crd_property(Schema: Part, Key: Term, Child: Part): a field, by its name; in a generated CRD, mostly by its id.
%! crd_items(Schema: Part, Item: Part): the schema of its items.
%! crd_values(Schema: Part, Value: Part): that of its `additionalProperties`.
%! crd_holds(Schema: Part, Child: Part): any of those three.
%! crd_skeleton(Schema: Part): it is reached from the root by those alone.
%! crd_untyped(Schema: Part): such a schema lacks a `type` that it must have.
%! crd_list_type(Schema: Part, Type: Text): its `x-kubernetes-list-type`.
%! crd_embedded(Schema: Part): it is an embedded resource.
%! crd_path(Part, Length: Number): its `fieldPath` or `jsonPath` parses, to so many steps.
%! crd_path_step(Part, Position, Name): one of them.
%! crd_path_end(Part, Start: Part, End: Part): where the path leads.

%% Validation rules
%! kubernetes_minor(Minor: Number): the API server's version.
%! crd_rule(Schema: Part, Rule: Part): a rule that the server compiles.
%! crd_scope(Rule: Part, Scope): `validation(Node, plain)`, or `validation(Node, optional)` with `optionalOldSelf`.
%! crd_expression(Rule: Part, Field: Name, Expr): its `rule` or `messageExpression`.
%! crd_multiline(Rule: Part): its `rule` has several lines.
%! crd_invisible(Node): the server gives it no CEL type.
%! crd_bad_constant(Call: Expr, Problem: Text): its literal argument does not parse.
%! crd_cost(Rule: Part, Field: Name, Cost: Word, Runs: Word): the estimate, and how often it can run, each as `amount(Number, Text)`.
%! crd_total_cost(Schema: Part, Cost: Word): the sum for a whole schema.
%! crd_counted_in(Rule: Part, Schema: Part): it goes into that sum.
