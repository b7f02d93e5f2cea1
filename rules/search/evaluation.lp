% What each expression gives on the abstract instance.
%
% evaluates(Expr, Env, Value) or fails_in(Expr, Env). With neither, nothing is claimed beneath it.
% An Env is `top`, `self(Input)` in a validation rule, or `at(Env, Position)` in a loop. A value is
%   scalar(Type, X)                  such as `scalar(int, 3)`
%   none, some(Value)                an optional
%   container(Kind, Handle, Extent)  a `list` or `map`, whose members are the handle's cells
%   open(Part)                       something from the cluster, of which a template may show a part
%
% Two recursive atoms in one body always share a node or a handle. The grounder takes recursive
% predicates to be tiny, and would join them on `Env` alone.
#program search.

% Most of `readyWhen` is never evaluated, and shares a scope with what is.
in_use(Expr) :- active_site(_Site, _Rgd, _Owner, _Role, Expr).
in_use(Expr) :- input_rule(_, _, Expr).
in_use(Operand) :- in_use(Expr), select(Expr, Operand, _Field, _Mode).
in_use(Operand) :- in_use(Expr), operand(Expr, _Position, Operand).

frame(Rgd, top) :- searched_rgd(Rgd, _, _).
global_value(instance(Rgd), Value) :-
    searched_rgd(Rgd, Root, _), input(Root, _Rgd, _Field, Value, _Grade).

evaluates(Expr, Env, Value) :- constant(Expr, Scope, Value), frame(Scope, Env).
evaluates(Expr, Env, Value) :-
    refers_to(Expr, Binding), global_value(Binding, Value), identifier(Expr, Scope, _Name),
    frame(Scope, Env).
evaluates(Expr, Env, Value) :-
    binds(Scope, Env, Binding, Value), local_name(Expr, Scope, Binding), frame(Scope, Env).

local_name(Expr, Scope, variable(Macro, Position)) :-
    refers_to(Expr, variable(Macro, Position)), identifier(Expr, Scope, _Name).
local_name(Expr, Scope, iterator(Site)) :-
    refers_to(Expr, iterator(Site)), identifier(Expr, Scope, _Name).

% Validation rules were not there when names were resolved.
rule_sees(Scope, "self", self) :- input_rule(_, Scope, _).
rule_sees(Macro, Name, variable(Macro, Position)) :-
    rule_sees(Scope, _, _), macro_scope(Macro, Scope), variable(Macro, Position, Name).
rule_sees(Macro, Name, Binding) :-
    rule_sees(Scope, Name, Binding), macro_scope(Macro, Scope), not variable(Macro, _, Name).
local_name(Expr, Scope, Binding) :- rule_sees(Scope, Name, Binding), identifier(Expr, Scope, Name).

% Failure starts where a node `raises`, and spreads to each node that its failure `spoils`.
fails_in(Expr, Env) :- raises(Expr, Env, _Error).
fails_in(Expr, Env) :- spoils(_, _, Expr, Env).
spoils(Operand, Env, Expr, Env) :- fails_in(Operand, Env), select(Expr, Operand, _Field, _Mode).
spoils(Operand, Env, Expr, Env) :-
    fails_in(Operand, Env), operand(Expr, Position, Operand), not lazy(Expr, Position).

% Conditions. One that the cluster decides may go either way.
truth(Expr, Env, Holds) :- tested(Expr), evaluates(Expr, Env, scalar(bool, Holds)).
left_open(Expr, Env) :- tested(Expr), evaluates(Expr, Env, open(_Part)).
{ assumed_false(Expr, Env) } :- left_open(Expr, Env).
% Whatever the cluster holds, exactly one of `a == b` and `a != b` is true.
open_test(Function, Left, Right, Env, Expr) :-
    left_open(Expr, Env), call(Expr, Function, _Style, _Arity), operand(Expr, 0, Left),
    operand(Expr, 1, Right).
denies(Unequal, Env, Equal) :-
    open_test("_==_", Left, Right, Env, Equal), open_test("_!=_", Left, Right, Env, Unequal).
:- denies(Unequal, Env, Equal),
    1 != #count { Expr : assumed_false(Expr, Env), Expr = (Equal; Unequal) }.
truth(Expr, Env, false) :- assumed_false(Expr, Env).
truth(Expr, Env, true)  :- left_open(Expr, Env), not assumed_false(Expr, Env).
opposite(true, false; false, true).

negation(Expr, Operand) :- call(Expr, "!_", _Style, _Arity), operand(Expr, 0, Operand).
tested(Operand) :- negation(_, Operand).
evaluates(Expr, Env, scalar(bool, Result)) :-
    negation(Expr, Operand), truth(Operand, Env, Holds), opposite(Holds, Result).

% `&&` and `||`: the deciding value on either side absorbs an error on the other.
deciding("_&&_", false; "_||_", true).
junction(Expr, Decisive, Side, Operand) :-
    deciding(Function, Decisive), call(Expr, Function, _Style, _Arity), in_use(Expr),
    operand(Expr, Side, Operand).
tested(Operand)  :- junction(_, _, _, Operand).
lazy(Expr, Side) :- junction(Expr, _, Side, _).
side(Expr, Env, Side, Holds) :- junction(Expr, _, Side, Operand), truth(Operand, Env, Holds).
evaluates(Expr, Env, scalar(bool, Decisive)) :-
    side(Expr, Env, Side, Decisive), junction(Expr, Decisive, Side, _).
evaluates(Expr, Env, scalar(bool, Holds)) :-
    side(Expr, Env, 0, Holds), side(Expr, Env, 1, Holds).
spoils(Operand, Env, Expr, Env) :-
    junction(Expr, Decisive, Side, Operand), fails_in(Operand, Env),
    not side(Expr, Env, 1 - Side, Decisive).

% `?:`, `orValue` and `or` take the value, or the failure, of one operand.
ternary(Expr, Condition) :- call(Expr, "_?_:_", _, _), operand(Expr, 0, Condition).
tested(Condition) :- ternary(_, Condition).
lazy(Expr, 1..2) :- ternary(Expr, _).
branch_position(true, 1; false, 2).
defers_to(Expr, Env, Branch, Env) :-
    ternary(Expr, Condition), truth(Condition, Env, Holds),
    branch_position(Holds, Position), operand(Expr, Position, Branch).
raises(Expr, Env, error(mistyped)) :-
    ternary(Expr, Condition), evaluates(Condition, Env, scalar(Type, _X)), Type != bool.

evaluates(Expr, Env, Value) :-
    defers_to(Expr, Env, Other, OtherEnv), evaluates(Other, OtherEnv, Value).
spoils(Other, OtherEnv, Expr, Env) :-
    defers_to(Expr, Env, Other, OtherEnv), fails_in(Other, OtherEnv).

% Optionals.
on_optional("orValue"; "or"; "value"; "hasValue"; "?"; "optional.of"; "dyn").
unwraps(Expr, Env, Function, Value) :-
    on_optional(Function), call(Expr, Function, _Style, _Arity), operand(Expr, 0, Operand),
    evaluates(Operand, Env, Value).
lazy(Expr, 1) :- call(Expr, ("orValue"; "or"), _Style, _Arity).
defers_to(Expr, Env, Fallback, Env) :- unwraps(Expr, Env, _, none), operand(Expr, 1, Fallback).
evaluates(Expr, Env, Value)       :- unwraps(Expr, Env, ("orValue"; "value"; "?"), some(Value)).
evaluates(Expr, Env, some(Value)) :- unwraps(Expr, Env, "or", some(Value)).
evaluates(Expr, Env, some(Value)) :- unwraps(Expr, Env, "optional.of", Value).
evaluates(Expr, Env, Value)       :- unwraps(Expr, Env, "dyn", Value).
evaluates(Expr, Env, absent)      :- unwraps(Expr, Env, "?", none).
evaluates(Expr, Env, scalar(bool, true))  :- unwraps(Expr, Env, "hasValue", some(_)).
evaluates(Expr, Env, scalar(bool, false)) :- unwraps(Expr, Env, "hasValue", none).
evaluates(Expr, Env, open(cluster)) :-
    unwraps(Expr, Env, Function, open(_)), Function != "dyn", Function != "optional.of".
raises(Expr, Env, error(empty)) :- unwraps(Expr, Env, "value", none).

% Selection and indexing. After one `.?`, every later step is optional.
index_mode("_[_]", plain; "_[?_]", optional).
looks_into(Expr, Env, Mode, Target, scalar(string, Name)) :-
    evaluates(Operand, Env, Target), select(Expr, Operand, Name, Mode), in_use(Expr).
indexing(Expr, Mode, Position, Operand) :-
    index_mode(Function, Mode), call(Expr, Function, _Style, _Arity), in_use(Expr),
    operand(Expr, Position, Operand).
index_part(Expr, Env, Mode, Position, Value) :-
    indexing(Expr, Mode, Position, Operand), evaluates(Operand, Env, Value).
looks_into(Expr, Env, Mode, Target, Key) :-
    index_part(Expr, Env, Mode, 0, Target), index_part(Expr, Env, Mode, 1, Key).
looks_into(Expr, Env, optional, Target, Key) :-
    looks_into(Expr, Env, Mode, some(Target), Key), Mode != test.
looks_into(Expr, Env, test, Target, Key)     :- looks_into(Expr, Env, test, some(Target), Key).

gets(Expr, Env, Mode, found(Value)) :-
    looks_into(Expr, Env, Mode, container(map, Handle, _Extent), Key),
    has_entry(Handle, Key, Value), Value != absent.
gets(Expr, Env, Mode, missing(map(Handle), Key)) :-
    looks_into(Expr, Env, Mode, container(map, Handle, _Extent), Key),
    has_entry(Handle, Key, absent).
unstated(Expr, Env, Mode, Input, scalar(Type, X)) :-
    looks_into(Expr, Env, Mode, container(map, fields(Input), _Extent), scalar(Type, X)),
    not input_member(Input, scalar(Type, X), _, _), not input_alias(Input, scalar(Type, X), _),
    not input_supplied(Input, scalar(Type, X)).
gets(Expr, Env, Mode, missing(map(fields(Input)), Key)) :-
    unstated(Expr, Env, Mode, Input, Key), input_closed(Input).
gets(Expr, Env, Mode, unknown) :- unstated(Expr, Env, Mode, Input, _), not input_closed(Input).
gets(Expr, Env, Mode, unknown) :-
    looks_into(Expr, Env, Mode, container(_Kind, _Handle, _Extent), open(_Part)).
gets(Expr, Env, Mode, unknown) :- looks_into(Expr, Env, Mode, open(cluster), _Key).
gets(Expr, Env, Mode, missing(nothing, Key)) :-
    looks_into(Expr, Env, Mode, scalar(Type, _X), Key), has_no_members(Type).
has_no_members(string; int; bool; double; null).
evaluates(Expr, Env, none) :- looks_into(Expr, Env, Mode, none, _Key), Mode != test.
evaluates(Expr, Env, scalar(bool, false)) :- looks_into(Expr, Env, test, none, _Key).

evaluates(Expr, Env, Value)               :- gets(Expr, Env, plain, found(Value)).
evaluates(Expr, Env, some(Value))         :- gets(Expr, Env, optional, found(Value)).
evaluates(Expr, Env, scalar(bool, true))  :- gets(Expr, Env, test, found(_Value)).
raises(Expr, Env, missing(Target, Key))   :- gets(Expr, Env, plain, missing(Target, Key)).
evaluates(Expr, Env, none)                :- gets(Expr, Env, optional, missing(_Target, _Key)).
evaluates(Expr, Env, scalar(bool, false)) :- gets(Expr, Env, test, missing(_Target, _Key)).
evaluates(Expr, Env, open(cluster))       :- gets(Expr, Env, _Mode, unknown).
