% The predicates that policies may read, as checks may; docs/vocabulary.md is made from this file.
% Those that `policy/` derives, or that are stated for it, hold only from that step on.

%% RGDs and resources
%! rgd_name(Rgd, Name): its `metadata.name`.
%! rgd_kind(Rgd, Group: Text, Kind): the kind that it defines.
%! template(Resource, Kind): a resource that kro creates; not an `externalRef`.
%! api_group(Resource, Group: Text): the group of its `apiVersion`; `""` for the core group.
%! instance_of(Resource, Rgd): its kind is defined by another RGD of the run.
%! comes_after(Resource, Other: Resource): it depends on the other, directly or through further resources.
%! include_when(Resource, Site): an entry of its `includeWhen`.
%! conditional(Resource): it has an `includeWhen`, or comes after a resource that has one.
%! switches(Field, Resource): one of those conditions reads the field.
%! rgd(Rgd): a ResourceGraphDefinition.
%! instance_scope(Rgd, Scope: Word): its instances are `namespaced` or `cluster`.
%! resource(Resource, Rgd, Id: Name): an entry of `resources`, and its id.
%! resource_kind(Resource, ApiVersion, Kind): what its template or external reference names.
%! resource_schema(Resource, Node, Scope: Word): its kind's schema, if that is known; `Scope` is `namespaced`, `cluster` or `unstated`.
%! external(Resource, By: Word): it is an `externalRef`, by `name` or by `selector`.
%! iterator(Site, Resource, Name): an entry of its `forEach`.
%! collection(Resource): to other resources it is a list of objects.
%! depends_on(Resource, Other: Resource): its template, `forEach` or `includeWhen` mentions the other.

%% Values
%! value(Value, Owner): a place in what a resource or an RGD's status renders to, also inside the result of an expression. A resource is the value of its whole template or `externalRef`.
%! status_of(Rgd, Value): its `status` block.
%! entry(Value, Key, Child: Value): what may stand directly below a mapping or list. `Key` is a text, a position counted from 0, or `any` for one place that stands for all whose keys are not known.
%! value_at(Value, Path, Found: Value): what may stand at a path below a value.
%! set(Value, Path): something other than `null` stands there, for every instance.
%! absent(Value, Path): nothing stands there, for every instance.
%! undetermined(Value, Path): neither: it depends on the instance or the cluster.
%! equals(Value, Constant): whenever it is there, it is this text, integer, `true` or `false`. Any other number is `number(Text)`.
%! may_equal(Value, Constant): a literal, a ternary's branch, an enum's member, a boolean or a field's default that it can be.
%! open_ended(Value): it can be something that `may_equal` does not list.
%! vague(Value): it lies inside something that is not looked into, such as another resource's status or the result of `json.unmarshal`. All that flows into that whole flows here too.
%! begins_with(Value, Start): the first piece of its text can be this literal text, this field of the instance, or `unknown`.
%! expression(Value, Expr): the string that stands there holds this expression.

%% Pods
%! pod_spec(Resource, Spec: Value): a pod spec, wherever it sits in a template: in a built-in workload, or any mapping with a list of `containers`.
%! container(Resource, Container: Value): a container, init container or ephemeral container.
%! container_in(Spec: Value, List: Name, Container: Value): the same, with its pod spec and the list's key, such as `"initContainers"`.

%% Fields of the instance
%! field(Field, Rgd, Name): a field, with custom types expanded. Names read `"spec.image"`, `"spec.ports[*].name"` or `"metadata.namespace"`.
%! spec_field(Field): it is `spec`, or lies below it.
%! field_type(Field, Type: Json): `object`, `array`, `string`, `integer`, `number`, `boolean` or `none`.
%! field_entry(Field, Key, Child: Field): a member of an object; `Key` is `any` for a list or a map.
%! field_marker(Field, Name, Constant): a marker by its OpenAPI name, such as `"default"`, `"minimum"` or `"pattern"`. There is an `"enum"` for each member, a `"validation"` for each rule, and `"required"` is `true`. A list or mapping is `json(Text)`.
%! optional_field(Field): it is neither required nor has a default.

%% Data flow
%! flows_to(Source, Value): the value can be, or be made from, the source: a field of an instance, or `read(Resource, Key)` for a top-level key of a resource, such as `"data"`. Flow passes through other resources, into nested RGDs and out of their status. It does not pass through a condition, a comparison, `size()` or a hash.
%! influences(Source, Value): it flows there, or the expression that decides the value reads it.

%% Text
%! matches(Text, Pattern: Text): an RE2 pattern matches somewhere in a key, constant, name or kind.
%! starts_with(Text, Prefix: Text): such a text has this prefix.

%% Strings that hold expressions
%! site(Site, Owner, Role, Expr): a string and its syntax tree. A resource owns the roles `template`, `external_ref`, `include_when`, `ready_when` and `for_each`; an RGD owns `status`, `condition` (an entry of `status.conditions`) and `below_conditions` (any other string there).
%! interpolated(Site): it is more than one lone `${…}`.
%! target(Site, Slot): the field of the template that it fills.
%! slot(Slot, Parent: Slot, Step: Key): a field that templates of one kind write; `Step` is a key, `item` or `value` (any key of a map).
%! slot_node(Slot, Node): the field's schema.

%% Expressions
%! literal(Expr, Type): a constant.
%! literal_text(Expr, Text): the value of a string constant.
%! identifier(Expr, Scope, Name): a name.
%! select(Expr, Operand: Expr, Field: Name, Mode: Word): `a.f` (`plain`), `a.?f` (`optional`) or `has(a.f)` (`test`).
%! call(Expr, Function, Style, Arity: Number): a `global` or `member` call, or a `macro(Variables)`. Operators have cel-go's names, such as `"_+_"` and `"_?_:_"`.
%! aggregate(Expr, Kind: Word, Size: Number): a `list`, a `map` or an `interpolation`, with that many operands.
%! operand(Expr, Position, Operand: Expr): counted from 0. A method's receiver and a macro's range come first; a map has its keys and values in turn; an interpolation has only its expressions.
%! variable(Macro: Expr, Position, Name): a variable that a macro binds.
%! subexpression(Expr, Operand: Expr): an operand of any kind of expression.
%! refers_to(Expr, Binding): an identifier stands for `instance(Rgd)`, `resource(Resource)`, `iterator(Site)`, `each(Resource)`, `runtime` or `variable(Macro, Position)`.
%! mentions(Expr, Binding): it or a part of it refers to a binding, other than a macro's variable.
%! has_type(Expr, Type): its CEL type: `bool`, `int`, `uint`, `double`, `string`, `bytes`, `timestamp`, `duration`, `null`, `dyn`, `free` (as in `[]`), `list(T)`, `map(K, V)`, `optional(T)`, `type(T)`, `opaque(Name)`, `object(Name)` or `object(Root, Path, Node)`. An expression with a mistake in it may have none.

%% Schemas, both OpenAPI and SimpleSchema
%! instance_schema(Rgd, Node): the schema of `schema`, with `metadata` and `spec`.
%! node_type(Node, Type: Json): `object`, `array`, `string`, `integer`, `number`, `boolean` or `none`.
%! node_format(Node, Format: Text): its `format`.
%! node_flag(Node, Flag: Word): `preserves_unknown`, `int_or_string` or `open`.
%! property(Node, Name, Child: Node): a field. Of an OpenAPI schema, only those in use are stated.
%! items(Node, Item: Node): the schema of a list's items.
%! values(Node, Value: Node): the schema of a map's values.
%! custom_type(Rgd, Name, Node): an entry of `types`.
%! type_reference(Node, Rgd, Name): a use of a custom type's name.
%! resolves_to(Reference: Node, Definition: Node): the custom type that it stands for.
%! marker(Node, Position, Key: Name): a SimpleSchema marker, such as `"default"`.
%! required_field(Node): it is `required=true`, itself or through an alias.
%! has_default(Node): it has a default, written, inherited or implied.
%! cel_type(Node, Type): the type that CEL gives to values of a schema.

%% kro releases
%! enabled(Feature): the release in use has the feature; see `rules/versions/`.
