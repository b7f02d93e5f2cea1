% The pairs of types that meet in a batch of RGDs, and whether kro lets them.

#program survey.

refused_site(Site) :- unfit(Site, _, _, _, _).
refused_site(Site) :- reported_whole(Site).
assigned(Site, Resource, Slot, Expr, Result, Node) :-
    target(Site, Slot), site(Site, Resource, _Role, Expr), has_type(Expr, Result),
    slot_node(Slot, Node).

refused_ternary(Expr) :- alternatives(Expr, Left, Right), clashes(Left, Right).

% The declaration that an expression reads, whose constraints its value therefore meets.
content_type(Expr, Type) :- select(_, Expr, _, _), has_type(Expr, Type).
content_type(Expr, Type) :- select(_, Expr, _, _), has_type(Expr, optional(Type)).
picks_field(Expr, Operand, Name) :- select(Expr, Operand, Name, (plain; optional)).
picks_from(Expr, Root, Node, Name) :-
    picks_field(Expr, Operand, Name), content_type(Operand, object(Root, _, Node)).

read_origin(Expr, field(Root, Node, Name)) :- picks_from(Expr, Root, Node, Name).
read_origin(Expr, element(Origin)) :-
    picks_field(Expr, Operand, _), content_type(Operand, map(_, _)), read_origin(Operand, Origin).
read_origin(Expr, element(Origin)) :-
    call(Expr, ("_[_]"; "_[?_]"), _, _), operand(Expr, 0, Operand), read_origin(Operand, Origin).
read_origin(Expr, element(Origin)) :-
    refers_to(Expr, iterator(Site)), site(Site, _, for_each, Source), read_origin(Source, Origin).

assigned_origin(Expr, Origin) :- assigned(_, _, _, Expr, _, _), read_origin(Expr, Origin).

% An instance can give a field of its `spec` each value of its type.
spec_read(Expr) :- picks_from(Expr, instance(Rgd), Root, "spec"), instance_schema(Rgd, Root).
spec_read(Expr) :- picks_field(Expr, Operand, _), spec_read(Operand).
spec_read(Expr) :- call(Expr, ("_[_]"; "_[?_]"), _, _), operand(Expr, 0, List), spec_read(List).
spec_read(Expr) :-
    refers_to(Expr, iterator(Site)), site(Site, _, for_each, Source), spec_read(Source).
takes_every_value(Expr) :- spec_read(Expr), read_origin(Expr, _).
takes_every_value(Expr) :- literal(Expr, (string; int; bool)).
