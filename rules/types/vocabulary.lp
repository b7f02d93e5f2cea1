%% SimpleSchema
%! reads_as(Node, Position, Reading: Word): a way to read the marker's value, such as `integer`, `true` or `word(Text)`.
%! not_a_type(Node, Json): a declaration that is neither a string nor a mapping.
%! declaration_flaw(Node, Position, Flaw: Detail): its text breaks SimpleSchema's syntax.
%! type_flaw(Flaw: Detail): such a flaw lies in the type, and not among the markers.
%! unresolved(Node, Rgd, Name): it names a custom type that there is not.
%! mistaken(Node): it does that, or is `not_a_type`.
%! like_openapi(Node): a mapping that is written as OpenAPI.
%! within_openapi(Node): it lies below one.
%! underlying(Reference: Node, Definition: Node): what it stands for once aliases are followed.
%! inside(Definition: Node, Node, Trail: Word): a node in the text of a custom type, at `top` or `at(Trail, Step)`.
%! recursive_use(Reference: Node): it names a custom type that contains itself.
%! declared_type(Node, Json): the type that its markers apply to.
%! marker_takes(Marker: Name, Json, Reading: Word): on a field of that type, its value must read so.
%! requirement(Node, Reason: Key): a marker at this position, or an `alias`, makes it required.
%! implied_default(Node): an object that defaults to `{}`, since a field has a default and none is required.
%! sets_list_type(Node, Position, Type: Text): a marker sets its list type; -1 is for a custom type's.
%! sets_list_key(Node, Position, Name): the same for a key of the list.
%! validation_replaces(): a `validation` marker replaces the rules before it.

%% The CEL types of schemas
%! branch(Node, Group: Word, Json): a type in its `one_of` or `any_of`; `constrained` or `none` where a branch has none.
%! cel_spelling(Name, Spelling: Constant): how CEL escapes a field's name; `none` if it cannot.
%! cel_keyword(Name): a field's name that CEL reserves.
%! readable(Node, Name, Child: Node): CEL can select the field by this name.
%! has_field(Node, Name): it has such a field, and CEL can see that.
%! typed_as(Node, Json): its `type`, unless it is int-or-string.
%! typeless(Node): it has no CEL type.
%! nominal(Type): a schema's type that holds an object, which is yet to be named.
%! naming(Root: Term, Path: Word, Type): such a type is reached from the root, at `top` or `at(Path, Step)`.
%! named(Root: Term, Path: Word, Type, Named: Type): the same with its objects named.
%! unresolved_root(Root: Term): kro cannot look up the objects below it.

%% Relations
%! asks(Relation, Left: Term, Right: Term): a pair to judge, of CEL types or of schemas.
%! mismatch(Relation, Left: Term, Right: Term, Why: Term): the pair fails by itself.
%! descends(Relation, Left: Term, Right: Term, Step: Key, InnerLeft: Term, InnerRight: Term): the inner pair must hold too.
%! fails_below(Relation, Left: Term, Right: Term, Step: Key, InnerLeft: Term, InnerRight: Term): and it does not.
%! fails(Relation, Left: Term, Right: Term): a finite path leads from the pair to a mismatch.
%! related_by(Relation, Left: Term, Right: Term): the pair is asked about, and does not fail.
%! compared(Type: Term): one side of such a pair.
%! kinds(Relation, Left: Type, Right: Type, LeftKind: Word, RightKind: Word): a pair, with the constructor of each side.
%! type_part(Type, Step: Key, Inner: Type): a compared type's field, `item`, `key`, `value` or `content`.
%! type_field(Type, Name, Inner: Type): only its fields.

%% Cycles
%! link(From: Place, To: Place): a resource depends on another, or a custom type uses one.
%! cycle_member(First: Place, Member: Place): both are in one group that reach each other, which is named by its first.
%! cyclic_link(From: Place, To: Place): a link within such a group.
