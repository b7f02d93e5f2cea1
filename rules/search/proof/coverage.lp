% Whether the instances that were tried stand for all.
%
% Each legal instance has a stand-in among those tried, which agrees with it in all that the
% generators of values say they cover. These rules find the expressions that cannot tell the two
% apart. Any use of a value that is not covered makes an expression `rough`.
#program proof.

% covers(What, Aspect): of an input or its `size(Input)`, the stand-in has the same
%   all                  value
%   type                 type, which is `string`, `int` or `bool`
%   members              stated members, each there or not
%   equal(Constant)      outcome of `==`
%   order(Constant)      outcome of any comparison
%   test(Function, Text) outcome of a method such as `startsWith`
%   within(Language)     membership of that language
%   against(Input)       outcome of any comparison with that input

on_trial(Rgd) :- claimed(Rgd, _, _).
weighed_rule(Input, Scope, Expr) :- sifting_rule(Input, Scope, Expr).
weighed_rule(Input, Scope, Expr) :-
    on_trial(Rgd), input(Input, Rgd, _Field, _Sample, _Grade), input_rule(Input, Scope, Expr).
weighed(Expr) :- on_trial(Rgd), active_site(_, Rgd, _, _, Expr).
weighed(Expr) :- weighed_rule(_, _, Expr).
weighed(Operand) :- weighed(Expr), select(Expr, Operand, _Field, _Mode).
weighed(Operand) :- weighed(Expr), operand(Expr, _Position, Operand).
weighed_call(Expr, Function) :- weighed(Expr), call(Expr, Function, _Style, _Arity).

% What a name stands for: an input, `part(Part)` of a template, or another expression.
names_whole(Expr, Root) :-
    weighed(Expr), refers_to(Expr, instance(Rgd)), searched_rgd(Rgd, Root, _).
names_whole(Expr, Input) :- weighed_rule(Input, Scope, _), identifier(Expr, Scope, "self").
names_whole(Expr, part(Part)) :-
    weighed(Expr), refers_to(Expr, resource(Resource)), template_root(Resource, Part),
    not collection(Resource).
binder(Macro) :- weighed_call(Macro, ("cel.bind"; "optMap"; "optFlatMap")).
names_other(Expr, Value, passed) :-
    binder(Macro), refers_to(Expr, variable(Macro, _)), operand(Macro, 0, Value).
names_other(Expr, Range, all) :-
    weighed(Expr), refers_to(Expr, variable(Macro, _)), not binder(Macro), operand(Macro, 0, Range).
names_other(Expr, List, all) :-
    weighed(Expr), refers_to(Expr, iterator(Site)), site(Site, _Owner, _Role, List).

holds_member(Parent, Key, Child) :-
    covers(Parent, members), input_member(Parent, Key, Child, Presence), Presence != odd.
holds_member(Parent, Key, Child) :- covers(Parent, members), input_alias(Parent, Key, Child).
holds_member(List, scalar(int, Position), Child) :-
    covers(size(List), _), input_cell(items(List), Position, Child).
holds_member(part(Part), Key, part(Inner)) :- template_member(Part, Key, part(Inner)).
holds_member(part(Part), Key, Input) :-
    template_member(Part, Key, instance_namespace(Rgd)), instance_namespace(Rgd, Input).

% uses_gently(Expr, Position, Use): the node needs less of an operand than `all` of its value. It
%   passed           may give it on as it is
%   kept(Result)     puts it into a text, list or map, and cannot fail on it
%   step(Mode, Key)  looks up a constant key or index in it
%   sized            takes its size
%   cut(Position)    takes a part of it, and fails if it is too short
%   unseen           needs nothing
% or needs one of the aspects that `covers` lists.
uses_gently(Expr, 1..2, passed) :- weighed_call(Expr, "_?_:_").
uses_gently(Expr, 0..1, passed) :-
    weighed_call(Expr, Function), on_optional(Function), Function != "hasValue".
uses_gently(Expr, 0, unseen) :- weighed_call(Expr, "hasValue").
uses_gently(Macro, 0, unseen) :- binder(Macro).
uses_gently(Macro, 1, passed) :- binder(Macro).
uses_gently(Expr, 0, sized) :- weighed_call(Expr, "size").
uses_gently(Expr, Position, kept(text)) :-
    weighed(Expr), operation(Expr, _Function, _Arity), not may_fail(Expr),
    operand(Expr, Position, _Operand).
uses_gently(Expr, 0..Size - 1, kept(literal)) :- weighed(Expr), aggregate(Expr, list, Size).
uses_gently(Expr, 2 * (1..Size / 2) - 1, kept(literal)) :-
    weighed(Expr), aggregate(Expr, map, Size).

beside_constant(Expr, Function, 1 - Position, Constant) :-
    weighed_call(Expr, Function), call(Expr, _, _, 2), operand(Expr, Position, Operand),
    constant(Operand, _Scope, Constant).
ordering("_<_"; "_<=_"; "_>_"; "_>=_").
uses_gently(Expr, Position, equal(Constant)) :-
    beside_constant(Expr, Function, Position, Constant), equality(Function, _).
uses_gently(Expr, Position, order(Constant)) :-
    beside_constant(Expr, Function, Position, Constant), ordering(Function).
uses_gently(Expr, 0, test(Function, Text)) :-
    beside_constant(Expr, Function, 0, Text),
    Function = ("startsWith"; "endsWith"; "contains"; "matches").
uses_gently(Expr, 0, step(Mode, Key)) :-
    beside_constant(Expr, Function, 0, Key), index_mode(Function, Mode).
uses_gently(Expr, 1, step(test, scalar(string, Key))) :-
    beside_constant(Expr, "@in", 1, scalar(string, Key)).
uses_gently(Expr, 0, equal(Constant)) :-
    weighed_call(Expr, "@in"), operand(Expr, 1, List), aggregate(List, list, _),
    operand(List, _Position, Item), constant(Item, _Scope, Constant),
    constant(Each, _, _) : operand(List, _OtherPosition, Each).
uses_gently(Expr, 0, cut(Position)) :-
    weighed_call(Expr, ("substring"; "charAt")), operand(Expr, _Position, Bound),
    constant(Bound, _Scope, Position), constant(Each, _, _) : operand(Expr, At, Each), At > 0.

reads_input(Expr, Input) :- names_whole(Expr, Input).
reads_input(Expr, Child) :-
    reads_input(Operand, Parent), select(Expr, Operand, Name, plain),
    holds_member(Parent, scalar(string, Name), Child).
compares(Expr) :- weighed_call(Expr, Function), ordering(Function).
compares(Expr) :- weighed_call(Expr, Function), equality(Function, _).
uses_gently(Expr, Position, against(Input)) :-
    compares(Expr), operand(Expr, Position, Operand), reads_input(Operand, _),
    operand(Expr, 1 - Position, Other), reads_input(Other, Input).

draws_on(Expr, Operand, Use) :- uses_gently(Expr, Position, Use), operand(Expr, Position, Operand).
draws_on(Expr, Operand, all) :-
    weighed(Expr), operand(Expr, Position, Operand), not uses_gently(Expr, Position, _).
draws_on(Expr, Operand, step(Mode, scalar(string, Name))) :-
    weighed(Expr), select(Expr, Operand, Name, Mode).
draws_on(Expr, Other, Use) :- names_other(Expr, Other, Use).
draws_on(Expr, Other, passed) :-
    steps_into(Expr, part(Part), Key), template_member(Part, Key, site(Site)),
    site(Site, _Owner, _Role, Other).
% Whether the server stores the value turns on what it is.
draws_on(Expr, Other, all) :-
    steps_into(Expr, part(Part), Key), template_member(Part, Key, site(Site)), drops_zero(Site),
    site(Site, _Owner, _Role, Other).

conveys(Expr, What) :- names_whole(Expr, What).
conveys(Expr, What) :- draws_on(Expr, Other, passed), conveys(Other, What).
conveys(Expr, size(What)) :- draws_on(Expr, Other, sized), conveys(Other, What).
conveys(Expr, Result) :- draws_on(Expr, Other, kept(Result)), varies_unseen(Other).
conveys(Expr, text) :- draws_on(Expr, Other, cut(_)), varies_unseen(Other).
conveys(Expr, text) :- steps_into(Expr, literal, _).
steps_into(Expr, Parent, Key) :- draws_on(Expr, Other, step(_, Key)), conveys(Other, Parent).
conveys(Expr, Child) :-
    steps_into(Expr, Parent, Key), holds_member(Parent, Key, Child),
    not select(Expr, _, _, test), not call(Expr, "@in", _, _).

covered(What, Aspect) :- covers(What, Aspect).
covered(size(What), all) :- covers(What, all).
covered(size(literal), all).
covered((text; literal; size(text)), type).
covered(size(What), type) :- covers(What, type).
covered(size(What), type) :- covers(size(What), _).
covered(What, sized) :- covered(size(What), (type; all)).
covered(What, kept(text; literal)) :- covered(What, type).
covered(What, cut(Position)) :- covers(size(What), order(Position)).
covered(literal, step(Mode, Key)) :- draws_on(_, _, step(Mode, Key)).
covered(What, equal(Constant)) :- covers(What, order(Constant)).
covered(List, equal(container(list, Handle, 0))) :-
    covers(size(List), order(scalar(int, 0))), constant(_, _, container(list, Handle, 0)).
covered(List, step((plain; optional), Index)) :-
    covers(size(List), order(Index)), not covers(List, type).
covered(Parent, step((plain; optional; test), Key)) :-
    covers(Parent, members), holds_member(Parent, Key, _).
covered(part(Part), step((plain; optional; test), Key)) :- template_member(Part, Key, _).

varies_unseen(Expr) :- conveys(Expr, What), not covered(What, all).

rough(Expr) :-
    draws_on(Expr, Other, Use), Use != passed, Use != unseen, conveys(Other, What),
    not covered(What, all), not covered(What, Use).
rough(Expr) :- draws_on(Expr, Other, _), rough(Other).
rough(Expr) :-
    weighed(Expr), identifier(Expr, _, _), not names_whole(Expr, _), not names_other(Expr, _, _).
rough(Expr) :- weighed(Expr), evaluates(Expr, _, open(cluster)).
rough(Expr) :- cut_short(Expr).

% A `validation` rule that is not decided alike may refuse the stand-in of a legal instance. Rules
% span no more than one field of `spec`, but for those on the whole instance.
loosely_ruled(Input) :- weighed_rule(Input, _, Expr), rough(Expr).
loosely_ruled(Input) :- weighed_rule(Input, _, Expr), varies_unseen(Expr).
rough(Expr) :- refers_to(Expr, instance(Rgd)), searched_rgd(Rgd, Root, _), loosely_ruled(Root).
doubted(Input) :- loosely_ruled(Input).
doubted(Parent) :- doubted(Child), input_member(Parent, _Key, Child, _Presence).
doubted(List) :- doubted(Child), input_cell(items(List), _, Child).
rough(Expr) :-
    steps_into(Expr, Spec, Key), searched_rgd(_, _, Spec), holds_member(Spec, Key, Field),
    doubted(Field).

exact(Expr) :- weighed(Expr), not rough(Expr), not varies_unseen(Expr).
same_type(Expr) :- weighed(Expr), not rough(Expr), not types_unseen(Expr).
types_unseen(Expr) :- conveys(Expr, What), not covered(What, all), not covered(What, type).
