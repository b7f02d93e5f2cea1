% Status fields, conditions, and the types that go into the status schema.

status_site(Site, Rgd, Expr) :- site(Site, Rgd, status, Expr).
status_site(Site, Rgd, Expr) :-
    site(Site, Rgd, (condition; below_conditions), Expr), enabled(ordinary_conditions).
condition_site(Site, Rgd, Expr) :-
    site(Site, Rgd, condition, Expr), not enabled(ordinary_conditions).

revision_field("graphRevision"; "targetGraphRevision") :- enabled(pinned_revisions).

% `none` for an expression with a mistake.
typed_status(Site, Type) :- status_site(Site, _Rgd, Expr), has_type(Expr, Type).
status_type(Site, Type) :- typed_status(Site, Type).
status_type(Site, none) :- status_site(Site, _Rgd, _Expr), not typed_status(Site, _).

in_status(Type)  :- status_type(_, Type).
in_status(Item)  :- in_status(list(Item)).
in_status(Value) :- in_status(map(_, Value)).
in_status(Type)  :- status_member(_, _, Type).

% Here kro looks an object up by its whole name, which finds those of a collection too.
status_struct(Node) :- in_status(object(_, _, Node)), not enabled(open_status_objects).
status_member(Node, Name, Type) :-
    status_struct(Node), readable(Node, Name, Child), not cel_keyword(Name), cel_type(Child, Type).
