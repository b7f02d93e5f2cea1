%! unused-field (warning): no expression reads a field of the instance's `spec`.
%! why: A user who sets the field sees no effect and no error. Often a template has a fixed value
%!   where the field was meant to go. A field counts as read if an object that holds it is used as a
%!   whole, or a printer column or the `validation` rule of such an object names it.
%! message unused_field(Name): nothing reads the field `{Name}`
%! label: setting it has no effect
%! help: use it in a template, or remove it; removing a field is a breaking change to the CRD
%! list: nothing reads these {count} fields, so setting them has no effect
%! item: `{Name}`
%! help list: use each in a template, or remove it; removing a field is a breaking change to the CRD

% carries(Expr, Node): the value is, or holds, an object of the instance.
instance_type(Type, Node) :- named(instance(_), _, _, Type), Type = object(_, _, Node).
instance_type(object(instance(Rgd), top, Node), Node) :- instance_schema(Rgd, Node).
wraps_type(Expr, Inner) :- has_type(Expr, (list(Inner); map(_Key, Inner); optional(Inner))).
wraps_type(Expr, Inner) :- wraps_type(Expr, (list(Inner); map(_, Inner); optional(Inner))).
carries(Expr, Node) :- instance_type(Type, Node), has_type(Expr, Type).
carries(Expr, Node) :- instance_type(Type, Node), wraps_type(Expr, Type).

% An object is used as a whole if it goes anywhere that its type does not follow it.
looks_at_outside("size"; "hasValue").
followed(Expr, Position) :-
    carries(Operand, Node), operand(Expr, Position, Operand), carries(Expr, Node).
followed(Expr, 0) :- macro_scope(Expr, _).
followed(Expr, 0) :- looks_at_outside(Function), call(Expr, Function, _Style, _Arity).
wholly_used(Node) :-
    carries(Operand, Node), operand(Expr, Position, Operand), not followed(Expr, Position).
wholly_used(Node) :- carries(Expr, Node), site(_Site, _Owner, Role, Expr), Role != for_each.
wholly_used(Inner) :- wholly_used(Node), property(Node, _Key, Inner).
wholly_used(Inner) :- wholly_used(Node), items(Node, Inner).
wholly_used(Inner) :- wholly_used(Node), values(Node, Inner).
wholly_used(Inner) :- wholly_used(Node), resolves_to(Node, Inner).

selects_member(Rgd, Node, Name) :-
    selecting(_Expr, Name, object(instance(Rgd), _Path, Node), _Mode).
read_field(Node, Name) :- selects_member(_Rgd, Node, Name).
read_field(Node, Name) :- selects_member(_Rgd, Node, Spelling), cel_spelling(Name, Spelling).

ruled_by_name(Node, Name) :- rule_step(Node, Name).
ruled_by_name(Inner, Name) :- ruled_by_name(Node, Name), property(Node, _Key, Inner).
ruled_by_name(Inner, Name) :- ruled_by_name(Node, Name), items(Node, Inner).
ruled_by_name(Inner, Name) :- ruled_by_name(Node, Name), values(Node, Inner).
ruled_by_name(Inner, Name) :- ruled_by_name(Node, Name), resolves_to(Node, Inner).
read_field(Node, Name) :- ruled_by_name(Node, Name).
read_field(Node, Name) :- ruled_by_name(Node, Spelling), cel_spelling(Name, Spelling).

% Only the outermost unread field is reported.
entered(Rgd, Spec) :- instance_schema(Rgd, Node), property(Node, "spec", Spec).
entered(Rgd, Node) :- selects_member(Rgd, Node, _), not instance_schema(Rgd, Node).

% A misspelt or unreadable expression may be the one that was meant to read it.
reads_unclearly(Rgd) :-
    selects_member(Rgd, Node, Name), not has_field(Node, Name), not node_flag(Node, _).
reads_unclearly(Scope) :- undeclared(_, Scope, _).
reads_unclearly(Outer) :- reads_unclearly(Scope), scope_parent(Scope, Outer).
reads_unclearly(Rgd) :- has_unparsed_site(Rgd).
reads_unclearly(Rgd) :- resource(Resource, Rgd, _Id), malformed_name(Resource, _).
reads_unclearly(Rgd) :- resource(_Resource, Rgd, Id), reserved(Id).

finding(unused_field(Name), key(Node, Name)) :-
    entered(Rgd, Node), resource(_, Rgd, _), not wholly_used(Node), not reads_unclearly(Rgd),
    property(Node, Name, _Child), not read_field(Node, Name), not column_step(Rgd, Name).
