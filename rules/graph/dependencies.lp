% What each expression mentions, and the dependencies and cycles that follow.

binding_name(instance(Rgd), "schema")  :- rgd(Rgd).
binding_name(resource(Resource), Id)   :- resource(Resource, _Rgd, Id).
binding_name(iterator(Site), Name)     :- iterator(Site, _, Name).
binding_name(each(Resource), "each")   :- iterates(Resource, _).
binding_name(runtime, "runtime").

% For kro, a macro's variable hides its name in the macro's own range too. `optMap` tests its
% receiver before it binds anything.
hidden_in(Macro, Binding) :-
    variable(Macro, _, Name), operand(Macro, 0, Range), mentions_name(Range, Name),
    binding_name(Binding, Name), not range_style(Macro, content).
in_range(Range)   :- variable(Macro, _, _), operand(Macro, 0, Range).
in_range(Operand) :- in_range(Expr), subexpression(Expr, Operand).
mentions_name(Expr, Name) :- in_range(Expr), identifier(Expr, _Scope, Name).
mentions_name(Expr, Name) :-
    mentions_name(Operand, Name), subexpression(Expr, Operand), in_range(Expr).

mentions(Expr, Binding) :- refers_to(Expr, Binding), binding_name(Binding, _Name).
mentions(Expr, Binding) :-
    mentions(Operand, Binding), subexpression(Expr, Operand), not hidden_in(Expr, Binding).

site_reads(Site, Owner, Role, Other) :-
    mentions(Expr, resource(Other)), site(Site, Owner, Role, Expr).

orders(template; external_ref; for_each; include_when).
dependency_at(Resource, Other, Site) :- site_reads(Site, Resource, Role, Other), orders(Role).
depends_on(Resource, Other) :- dependency_at(Resource, Other, _Site).

% The names that kro's runtime looks for in a string.
site_names(Site, Id) :-
    site_reads(Site, _Owner, Role, Other), orders(Role), resource(Other, _Rgd, Id).
site_names(Site, Name) :-
    mentions(Expr, iterator(Iterator)), site(Site, _Owner, _Role, Expr),
    iterator(Iterator, _, Name).

link(Resource, Other) :- depends_on(Resource, Other), Resource != Other.

% The parts of a string's expression, for the strings that a check asks about.
part_of(Site, Expr) :- searched_site(Site), site(Site, _Owner, _Role, Expr).
part_of(Site, Part) :- part_of(Site, Expr), subexpression(Expr, Part).
