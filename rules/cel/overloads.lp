% Overload resolution, once for each function and list of argument types.
% A list of types is `()` or `(Earlier, Last)`. Macros are functions here too (macros.lp).

called(Function, Style) :- call(_Expr, Function, Style, _Arity).
offered(Function, Style, Parameters, Result) :-
    called(Function, Style), signature(Library, Function, Style, Parameters, Result),
    enabled(library(Library)).

overload(F, S, 0, (), R)                      :- offered(F, S, (), R).
overload(F, S, 1, ((), A), R)                 :- offered(F, S, (A,), R).
overload(F, S, 2, (((), A), B), R)            :- offered(F, S, (A, B), R).
overload(F, S, 3, ((((), A), B), C), R)       :- offered(F, S, (A, B, C), R).
overload(F, S, 4, (((((), A), B), C), D), R)  :- offered(F, S, (A, B, C, D), R).

overloads(Function, Style, Arity, Count) :-
    overload(Function, Style, Arity, _, _),
    Count = #count { Parameters : overload(Function, Style, Arity, Parameters, _) }.

% Which patterns hold a type variable.
pattern(Parameters; Result) :- overload(_, _, _, Parameters, Result).
pattern(Part) :- pattern_part(_, Part).
pattern_part((Earlier, Last), (Earlier; Last)) :- pattern((Earlier, Last)).
pattern_part(map(Key, Value), (Key; Value))    :- pattern(map(Key, Value)).
pattern_part(list(Item), Item)                 :- pattern(list(Item)).
pattern_part(optional(Content), Content)       :- pattern(optional(Content)).
pattern_part(type(Content), Content)           :- pattern(type(Content)).
generic(var(a; b)).
generic(Pattern) :- pattern_part(Pattern, Part), generic(Part).

% A call whose overloads agree on the result has it even when an argument is wrong, so that
% mistakes further out are found too.
fixed_result(Function, Style, Arity, Result) :-
    overload(Function, Style, Arity, _, Result), not generic(Result),
    #count { Other : overload(Function, Style, Arity, _, Other) } = 1.

matching_lists(Parameters, Arguments) :- attempt(_Use, Parameters, Arguments, _Result).
matching_lists(Patterns, Types) :- matching_lists((Patterns, _), (Types, _)).
matching(Pattern, Type) :-
    matching_lists((Patterns, Pattern), (Types, Type)), matched(Patterns, Types, _A, _B).
matched((), (), free, free).
mismatched((Patterns, Pattern), (Types, Type)) :-
    matching_lists((Patterns, Pattern), (Types, Type)), mismatched(Patterns, Types).
mismatched((Patterns, Pattern), (Types, Type)) :-
    matching_lists((Patterns, Pattern), (Types, Type)), mismatched(Pattern, Type).

rebinding((Patterns, Pattern), (Types, Type), A, B, LaterA, LaterB) :-
    matching_lists((Patterns, Pattern), (Types, Type)),
    matched(Patterns, Types, A, B), matched(Pattern, Type, LaterA, LaterB).
unifying(A, LaterA; B, LaterB) :- rebinding(_, _, A, B, LaterA, LaterB).
matched(Patterns, Types, BoundA, BoundB) :-
    rebinding(Patterns, Types, A, B, LaterA, LaterB),
    unified(A, LaterA, BoundA), unified(B, LaterB, BoundB).
mismatched(Patterns, Types) :-
    rebinding(Patterns, Types, A, _B, LaterA, _LaterB), clashes(A, LaterA).
mismatched(Patterns, Types) :-
    rebinding(Patterns, Types, _A, B, _LaterA, LaterB), clashes(B, LaterB).

matched(var(a), Type, Type, free) :- matching(var(a), Type).
matched(var(b), Type, free, Type) :- matching(var(b), Type).

% Any other pattern must first have the type's outline. What binds nothing ends there.
outline(Pattern, Pattern) :- pattern(Pattern), not generic(Pattern).
outline(list(Item), list(free))            :- generic(list(Item)).
outline(optional(Content), optional(free)) :- generic(optional(Content)).
outline(map(Key, Value), map(free, free))  :- generic(map(Key, Value)).

outlining(Pattern, Type, Outline) :- matching(Pattern, Type), outline(Pattern, Outline).
unifying(Outline, Type) :- outlining(_Pattern, Type, Outline).
mismatched(Pattern, Type) :- outlining(Pattern, Type, Outline), clashes(Outline, Type).
matched(Pattern, Type, free, free) :-
    outlining(Pattern, Type, Pattern), unified(Pattern, Type, _Unified).
matched(Pattern, Type, free, free) :-
    outlining(Pattern, Type, Outline), Type = (dyn; free; null), unified(Outline, Type, _Unified).

matching_inside(list(Pattern), list(Type), ((), Pattern), ((), Type)) :-
    matching(list(Pattern), list(Type)), generic(Pattern).
matching_inside(optional(Pattern), optional(Type), ((), Pattern), ((), Type)) :-
    matching(optional(Pattern), optional(Type)), generic(Pattern).
matching_inside(map(P, Q), map(K, V), (((), P), Q), (((), K), V)) :-
    matching(map(P, Q), map(K, V)), generic(map(P, Q)).
matching_lists(Patterns, Types) :- matching_inside(_, _, Patterns, Types).
matched(Pattern, Type, A, B) :-
    matching_inside(Pattern, Type, Patterns, Types), matched(Patterns, Types, A, B).
mismatched(Pattern, Type) :-
    matching_inside(Pattern, Type, Patterns, Types), mismatched(Patterns, Types).

% The result, with the variables filled in.
attempt(use(Function, Style, Arity, Arguments), Parameters, Arguments, Result) :-
    resolving(use(Function, Style, Arity, Arguments)),
    overload(Function, Style, Arity, Parameters, Result).

succeeded(Use, Parameters, Result, A, B) :-
    attempt(Use, Parameters, Arguments, Result), matched(Parameters, Arguments, A, B).
overload_fails(Use, Parameters) :-
    attempt(Use, Parameters, Arguments, _Result), mismatched(Parameters, Arguments).

filling(Result, A, B) :- succeeded(_, _, Result, A, B).
filling(Part, A, B)   :- filling(Pattern, A, B), generic(Pattern), pattern_part(Pattern, Part).
filled(Pattern, A, B, Pattern) :- filling(Pattern, A, B), not generic(Pattern).
filled(var(a), A, B, A) :- filling(var(a), A, B).
filled(var(b), A, B, B) :- filling(var(b), A, B).
filled(list(P), A, B, list(T))         :- filling(list(P), A, B), filled(P, A, B, T).
filled(optional(P), A, B, optional(T)) :- filling(optional(P), A, B), filled(P, A, B, T).
filled(type(P), A, B, type(T))         :- filling(type(P), A, B), filled(P, A, B, T).
filled(map(P, Q), A, B, map(K, V)) :-
    filling(map(P, Q), A, B), filled(P, A, B, K), filled(Q, A, B, V).

% The first overload that matches binds the variable of `[]`, and `int` is declared first.
binds_first(use(Function, Style, 1, ((), list(free))), Parameters) :-
    overload(Function, Style, 1, ((), list(int)), _),
    overload(Function, Style, 1, Parameters, _), Parameters != ((), list(int)).
overload_fails(Use, Parameters) :- resolving(Use), binds_first(Use, Parameters).

overload_gives(Use, Parameters, Type) :-
    succeeded(Use, Parameters, Result, A, B), filled(Result, A, B, Type),
    not binds_first(Use, Parameters).

% Every matching overload counts, and if their results differ the result is `dyn`.
% The unbound variables of two overloads are different ones.
unbound(free; list(free); optional(free)).
resolved(Use, dyn) :- overload_gives(Use, _, One), overload_gives(Use, _, Other), One < Other.
resolved(Use, dyn) :-
    overload_gives(Use, One, Type), overload_gives(Use, Other, Type), One < Other, unbound(Type).

agrees(Use, Type, Parameters) :- overload_gives(Use, Parameters, Type), not unbound(Type).
agrees(Use, Type, Parameters) :- overload_gives(Use, _, Type), overload_fails(Use, Parameters).
resolved(use(Function, Style, Arity, Arguments), Type) :-
    overload_gives(use(Function, Style, Arity, Arguments), Chosen, Type),
    overloads(Function, Style, Arity, Count),
    Count - 1 <= #count {
        Other : agrees(use(Function, Style, Arity, Arguments), Type, Other), Other != Chosen
    }.
