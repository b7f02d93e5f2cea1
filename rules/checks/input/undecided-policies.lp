%! undecided-policies (warning): policies saw only part of an RGD, so they may have missed
%!   something.
%! why: policies also run on an RGD that kro refuses. An expression with a mistake in it has no
%!   known
%!   value and no data flow, and a schema that cannot be built has no fields.
%! stage: policy
%! message unseen_value: policies could not see this value, and may have missed something
%! help: fix the expression first
%! message unseen_schema: policies could not see the instance's fields, and may have missed
%!   something
%! help: fix the schema first
#program policy.

unseen(unseen_schema, value(Rgd, "spec", "schema")) :- rgd(Rgd), not instance_root(Rgd, _).
unseen_in(Rgd, Node) :-
    unreadable_node(Node), written(Node, Resource, _), resource(Resource, Rgd, _Id).
unseen_in(Rgd, Node) :- unreadable_node(Node), written(Node, Rgd, _), rgd(Rgd).
unreadable_node(Node) :- written(Node, _, expression), not expression(Node, _).
unreadable_node(Node) :- expression(Node, Expr), holds_unknown_name(Expr).
unreadable_node(Node) :- formless(Node), expression(Node, Expr), not has_type(Expr, _).
holds_unknown_name(Expr) :- undeclared(Expr, _, Name), not type_name(Name).
holds_unknown_name(Expr) :- refers_to(Expr, resource(Resource)), in_cycle(Resource).
holds_unknown_name(Expr) :- holds_unknown_name(Operand), subexpression(Expr, Operand).

% One for each RGD.
unseen(unseen_value, First) :-
    instance_root(Rgd, _), unseen_in(Rgd, _), First = #min { Node : unseen_in(Rgd, Node) }.
