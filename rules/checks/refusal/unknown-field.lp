%! unknown-field (error): an expression selects a field that its object does not declare.
%! why: the selection can never yield a value. A map takes any key, and a free-form `object` any
%!   field.
%! stage: cel
%! message no_field(Type, Name): no field `{Name}` on `{Type:type}`
%! against: Type
%! label: unknown field
%! related declared: its fields are declared here
%! help below: it is one level down, under `spec`, `status` or `metadata`
%! help yaml: YAML reads the key `{Name}` as a boolean; quote it where it is declared
%! help status: an expression cannot read the instance's own status
%! help namespace: an instance with `scope: Cluster` has no namespace
%! message typeless_field(Type, Name): CEL cannot read `{Name}` on `{Type:type}`
%! against: Type
%! label: has no type
%! help: CEL leaves out a field whose schema has no `type`, such as a quantity; read it through
%!   `dyn(…)`
%! message no_fields(Type, Name): cannot select `{Name}` from a value of type `{Type:type}`
%! label: no such field
%! help list: index the list, or use `.map(each, each.{Name})`
%! help collection: a resource with `forEach` or a selector is a list
%! message backticked_field: this release of CEL has no field names in backticks
%! help: index a map, as in `labels["a-b"]`, or write `a__dash__b` on an object

% A field whose own declaration has a mistake is reported there.
missing_field(Expr, Name, object(Root, Path, Node)) :-
    unselected(Expr, Name, object(Root, Path, Node)), not unclear_fields(Node),
    not hyphenated(Expr, _), #count { Child : readable(Node, Name, Child) } = 0.
missing_field(Expr, Name, object(Library)) :- unselected(Expr, Name, object(Library)).

finding(no_field(Type, Name), token(Expr)) :- missing_field(Expr, Name, Type).
related(no_field(object(Root, Path, Node), Name), token(Expr), declared, Node) :-
    missing_field(Expr, Name, object(Root, Path, Node)).
candidate(no_field(object(Root, Path, Node), Name), token(Expr), fields(Node)) :-
    missing_field(Expr, Name, object(Root, Path, Node)).
hint(no_field(object(instance(Rgd), top, Node), "status"), token(Expr), status) :-
    missing_field(Expr, "status", object(instance(Rgd), top, Node)).
hint(no_field(Type, "namespace"), token(Expr), namespace) :-
    missing_field(Expr, "namespace", Type), Type = object(instance(_), at(top, "metadata"), _).

hint(no_field(object(Root, Path, Node), Name), token(Expr), below) :-
    missing_field(Expr, Name, object(Root, Path, Node)),
    property(Node, ("spec"; "status"; "metadata"), Inner), property(Inner, Name, _Child).
hint(no_field(object(Root, Path, Node), Name), token(Expr), yaml) :-
    missing_field(Expr, Name, object(Root, Path, Node)), yaml_boolean(Name, Key),
    property(Node, Key, _Child).

finding(typeless_field(object(Root, Path, Node), Name), token(Expr)) :-
    unselected(Expr, Name, object(Root, Path, Node)), readable(Node, Name, Child), typeless(Child).

is_object(Type) :- unselected(_, _, Type), Type = object(_, _, _).
is_object(Type) :- unselected(_, _, Type), Type = object(_).
finding(no_fields(Type, Name), token(Expr)) :- unselected(Expr, Name, Type), not is_object(Type).
hint(no_fields(list(Item), Name), token(Expr), list) :- unselected(Expr, Name, list(Item)).
hint(no_fields(Type, Name), token(Expr), collection) :-
    unselected(Expr, Name, Type), Type = list(object(resource(_), at(top, item), _)).

needs(backticks, backticked_field, token(Expr)) :- backticked(Expr).
