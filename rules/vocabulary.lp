% The predicates that checks are written in. Ids are numbers, and each is also a place for a
% finding.
% Equal things are stated once, so one id may stand in many places.

%% RGDs and resources

%! rgd(Rgd): a ResourceGraphDefinition.
#defined rgd/1.
%! instance_scope(Rgd, Scope): its instances are `namespaced` or `cluster`.
#defined instance_scope/2.
%! resource(Resource, Rgd, Id): an entry of `resources`, and its id.
#defined resource/3.
%! resource_kind(Resource, ApiVersion, Kind): what its template or external reference names.
#defined resource_kind/3.
%! resource_schema(Resource, Node, Scope): its kind's schema, if that is known; `Scope` is
%!   `namespaced`, `cluster` or `unstated`.
#defined resource_schema/3.
%! external(Resource, By): it is an `externalRef`, by `name` or by `selector`.
#defined external/2.
%! iterator(Site, Resource, Name): an entry of its `forEach`.
#defined iterator/3.
%! collection(Resource): to other resources it is a list of objects.
#defined collection/1.
%! depends_on(Resource, Other): its template, `forEach` or `includeWhen` mentions the other.
#defined depends_on/2.

%% Strings that hold expressions

%! site(Site, Owner, Role, Expr): a string and its syntax tree. A resource owns the roles
%!   `template`,
%!   `external_ref`, `include_when`, `ready_when` and `for_each`; an RGD owns `status`, `condition`
%!   (an entry of `status.conditions`) and `below_conditions` (any other string there).
#defined site/4.
%! interpolated(Site): it is more than one lone `${…}`.
#defined interpolated/1.
%! target(Site, Slot): the field of the template that it fills.
#defined target/2.
%! slot(Slot, Parent, Step): a field that templates of one kind write; `Step` is a key, `item` or
%!   `value` (any key of a map).
#defined slot/3.
%! slot_node(Slot, Node): the field's schema.
#defined slot_node/2.

%% Expressions

%! literal(Expr, Type): a constant.
#defined literal/2.
%! literal_text(Expr, Text): the value of a string constant.
#defined literal_text/2.
%! identifier(Expr, Scope, Name): a name.
#defined identifier/3.
%! select(Expr, Operand, Field, Mode): `a.f` (`plain`), `a.?f` (`optional`) or `has(a.f)` (`test`).
#defined select/4.
%! call(Expr, Function, Style, Arity): a `global` or `member` call, or a `macro(Variables)`.
%!   Operators have cel-go's names, such as `"_+_"` and `"_?_:_"`.
#defined call/4.
%! aggregate(Expr, Kind, Size): a `list`, a `map` or an `interpolation`, with that many operands.
#defined aggregate/3.
%! operand(Expr, Position, Operand): counted from 0. A method's receiver and a macro's range come
%!   first; a map has its keys and values in turn; an interpolation has only its expressions.
#defined operand/3.
%! variable(Macro, Position, Name): a variable that a macro binds.
#defined variable/3.
%! subexpression(Expr, Operand): an operand of any kind of expression.
#defined subexpression/2.
%! refers_to(Expr, Binding): an identifier stands for `instance(Rgd)`, `resource(Resource)`,
%!   `iterator(Site)`, `each(Resource)`, `runtime` or `variable(Macro, Position)`.
#defined refers_to/2.
%! mentions(Expr, Binding): it or a part of it refers to a binding, other than a macro's variable.
#defined mentions/2.
%! has_type(Expr, Type): its CEL type: `bool`, `int`, `uint`, `double`, `string`, `bytes`,
%!   `timestamp`, `duration`, `null`, `dyn`, `free` (as in `[]`), `list(T)`, `map(K, V)`,
%!   `optional(T)`, `type(T)`, `opaque(Name)`, `object(Name)` or `object(Root, Path, Node)`.
%!   An expression with a mistake in it may have none.
#defined has_type/2.

%% Schemas, both OpenAPI and SimpleSchema

%! instance_schema(Rgd, Node): the schema of `schema`, with `metadata` and `spec`.
#defined instance_schema/2.
%! node_type(Node, Type): `object`, `array`, `string`, `integer`, `number`, `boolean` or `none`.
#defined node_type/2.
%! node_format(Node, Format): its `format`.
#defined node_format/2.
%! node_flag(Node, Flag): `preserves_unknown`, `int_or_string` or `open`.
#defined node_flag/2.
%! property(Node, Name, Child): a field. Of an OpenAPI schema, only those in use are stated.
#defined property/3.
%! items(Node, Item): the schema of a list's items.
#defined items/2.
%! values(Node, Value): the schema of a map's values.
#defined values/2.
%! custom_type(Rgd, Name, Node): an entry of `types`.
#defined custom_type/3.
%! type_reference(Node, Rgd, Name): a use of a custom type's name.
#defined type_reference/3.
%! resolves_to(Reference, Definition): the custom type that it stands for.
#defined resolves_to/2.
%! marker(Node, Position, Key): a SimpleSchema marker, such as `"default"`.
#defined marker/3.
%! required_field(Node): it is `required=true`, itself or through an alias.
#defined required_field/1.
%! has_default(Node): it has a default, written, inherited or implied.
#defined has_default/1.
%! cel_type(Node, Type): the type that CEL gives to values of a schema.
#defined cel_type/2.

%% kro releases

%! enabled(Feature): the release in use has the feature; see `rules/versions/`.
#defined enabled/1.
