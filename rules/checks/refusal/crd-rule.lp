%! crd-rule (error): the API server cannot compile a validation rule.
%! why: A rule is CEL in Kubernetes' environment: it reads `self` and `oldSelf`, has none of kro's
%!   own functions, and must give a `bool`. In an RGD, `validation=` writes a rule, and
%!   `immutable=true` writes `self == oldSelf`.
%! stage: crd-rule
%! message crd_rule_syntax(Problem): this validation rule does not parse: {Problem}
%! message crd_rule_reads_schema: a validation rule has no `schema`
%! help: a rule reads its own field as `self`; to compare two fields, put it on the object that
%!   holds both
%! message crd_rule_result(Field, Wanted, Type): a `{Field}` must give `{Wanted}`, and this gives
%!   `{Type:type}`
%! help dynamic: the server wants to know the type beforehand, so write `{Wanted}(…)` around it
%! message crd_rule_on_untyped: a rule cannot read a value that has no `type`
%! help: give the field, and its items or values, a `type`
%! message crd_rule_untyped_field(Name): a rule cannot read `{Name}`, whose values have no `type`
%! message crd_mixed_literal(First, Other): this is `{Other:type}`, but the first of its list or map
%!   is `{First:type}`
%! help: in a validation rule the elements of a literal have one type; write `dyn(…)` around each to
%!   mix them
%! message crd_bad_constant(Problem): {Problem}
%! label: the API server evaluates this when it compiles the rule
%! message crd_uncorrelated: `oldSelf` cannot be used inside a list that has no keys
%! label: the server cannot tell which old item this one was
%! related list: this list has no keys
%! help generated: `immutable=true` is the rule `self == oldSelf`; put it on the whole list, or mark
%!   the
%!   list `listType=map listMapKey=name`
%! help file: put the rule on the whole list, or give the list `x-kubernetes-list-type: map`
%! message crd_needless_optional: `optionalOldSelf` is set, but the rule does not use `oldSelf`
%! message crd_rule_needs_message: a rule of several lines needs a `message`
%! message crd_bad_field_path: `fieldPath` must lead to a declared field, as `.a.b` or `['a']` does

% Mistakes in one node, beyond those that the checks of any CEL find. Rules on equal schemas share
% their nodes.
crd_within(Root, Root)    :- crd_rule(_, Rule), crd_expression(Rule, _, Root).
crd_within(Root, Operand) :- crd_within(Root, Expr), subexpression(Expr, Operand).

crd_mistake(Expr, crd_rule_reads_schema, Expr) :- refers_to(Expr, unclear).
crd_mistake(Expr, crd_rule_untyped_field(Name), token(Expr)) :-
    selecting(Expr, Name, object(_Root, _Path, Schema), _Mode), readable(Schema, Name, Field),
    crd_invisible(Field), not typeless(Field).

crd_mistake(Expr, crd_bad_constant(Problem), operand(Expr, 0)) :-
    crd_bad_constant(Expr, Problem), not rejected(Expr).

crd_unformattable("d", double; ("f"; "e"), (int; uint)).
crd_mistake(Call, unformattable(Verb, Type), operand(Call, 1)) :-
    formatting(Call, Verb, Type), crd_unformattable(Verb, Type).

% Literals hold one type, except among the arguments of `format`.
crd_unformatted(Root)    :- crd_within(Root, Root).
crd_unformatted(Operand) :-
    crd_unformatted(Expr), subexpression(Expr, Operand), not call(Expr, "format", _, _).
crd_beside(Expr, Position, First, Other) :-
    crd_unformatted(Expr), stride(Expr, Stride), member_type(Expr, Position, Other),
    member_type(Expr, Position \ Stride, First), First != Other.
% An empty literal takes its type from its neighbours.
crd_comparing(First, Other) :- crd_beside(_, _, First, Other).
crd_comparing(Inner, Other) :- crd_inner(_, _, Inner, Other).
crd_inner(list(A), list(B), A, B)         :- crd_comparing(list(A), list(B)).
crd_inner(optional(A), optional(B), A, B) :- crd_comparing(optional(A), optional(B)).
crd_inner(type(A), type(B), A, B)         :- crd_comparing(type(A), type(B)).
crd_inner(map(K, V), map(L, W), K, L; map(K, V), map(L, W), V, W) :-
    crd_comparing(map(K, V), map(L, W)).
crd_unlike(A, B) :- crd_comparing(A, B), A != B, A != free, B != free, not crd_inner(A, B, _, _).
crd_unlike(A, B) :- crd_inner(A, B, InnerA, InnerB), crd_unlike(InnerA, InnerB).
crd_mixed(Expr, Position) :- crd_beside(Expr, Position, First, Other), crd_unlike(First, Other).
crd_mistake(Expr, crd_mixed_literal(First, Other), operand(Expr, Position)) :-
    crd_mixed(Expr, Position), crd_beside(Expr, Position, First, Other),
    Position = #min { Earliest : crd_mixed(Expr, Earliest) }.

finding(Detail, Place) :- crd_mistake(_, Detail, Place).

% The expression as a whole.
crd_gives("rule", bool; "messageExpression", string).
crd_faulty(Root) :- crd_within(Root, Expr), crd_mistake(Expr, _, _).
crd_faulty(Root) :- crd_within(Root, Expr), not has_type(Expr, _).
crd_faulty(Root) :- crd_within(Root, Expr), rejected(Expr).
crd_faulty(Root) :- crd_within(Root, Expr), bad_pattern(Expr, _).
crd_faulty(Root) :-
    crd_within(Root, Expr), call(Expr, Function, Style, Arity),
    not overloads(Function, Style, Arity, _).
crd_result(Rule, Field, Wanted, Type) :-
    crd_rule(_, Rule), crd_expression(Rule, Field, Root), not crd_faulty(Root),
    crd_gives(Field, Wanted), has_type(Root, Type).
crd_compiled(Rule, Field) :- crd_result(Rule, Field, Type, Type).
crd_uncompiled(Rule) :- crd_scope(Rule, _), not crd_compiled(Rule, "rule").

finding(crd_rule_syntax(Problem), flaw(Rule, Index)) :- crd_flaw(Rule, Index, cel, _, Problem).
finding(crd_rule_result(Field, Wanted, Type), value(Rule, Field)) :-
    crd_result(Rule, Field, Wanted, Type), Type != Wanted.
hint(crd_rule_result(Field, Wanted, dyn), value(Rule, Field), dynamic) :-
    crd_result(Rule, Field, Wanted, dyn).
finding(crd_rule_on_untyped, value(Rule, "rule")) :-
    crd_rule(_, Rule), crd_scope(Rule, validation(Schema, _)), crd_invisible(Schema).

% `oldSelf` needs an old value that the server can pair with the new one.
crd_transition(Rule) :-
    crd_compiled(Rule, "rule"), crd_expression(Rule, "rule", Root),
    crd_within(Root, Expr), identifier(Expr, _Scope, "oldSelf").
crd_above(Node, Rule)  :- crd_transition(Rule), crd_rule(Node, Rule).
crd_above(Outer, Rule) :- crd_above(Inner, Rule), crd_holds(Outer, Inner).
crd_unkeyed(Rule, List) :-
    crd_above(Item, Rule), crd_items(List, Item), not crd_list_type(List, "map").

finding(crd_uncorrelated, value(Rule, "rule"))             :- crd_unkeyed(Rule, _).
related(crd_uncorrelated, value(Rule, "rule"), list, List) :- crd_unkeyed(Rule, List).
hint(crd_uncorrelated, value(Rule, "rule"), Origin) :-
    crd_unkeyed(Rule, _), crd_part(Rule, _, Origin).
finding(crd_needless_optional, key(Rule, "optionalOldSelf")) :-
    crd_has(Rule, "optionalOldSelf"), crd_compiled(Rule, "rule"), not crd_transition(Rule).

% A rule's other fields.
finding(crd_rule_needs_message, value(Rule, "rule")) :-
    crd_multiline(Rule), not crd_has(Rule, "message"), not crd_misspelt(Rule).
crd_path_start(Rule, Node) :- crd_rule(Node, Rule), crd_has(Rule, "fieldPath").
finding(crd_bad_field_path, value(Rule, "fieldPath")) :-
    crd_rule(Node, Rule), crd_has(Rule, "fieldPath"), not crd_path_end(Rule, Node, _).
