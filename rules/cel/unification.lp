% cel-go's unification of an earlier type with a later one.
%
% Failure (`clashes`) is derived like success, never by negation, so that typing stays positive and
% is finished by the grounder. `free` is a type variable that nothing has bound, as in `[]`.

unified(Type, Type, Type) :- unifying(Type, Type).
unified(Type, free, Type) :- unifying(Type, free).
unified(free, Type, Type) :- unifying(free, Type).
unified(Type, dyn, dyn)   :- unifying(Type, dyn).
unified(dyn, Type, dyn)   :- unifying(dyn, Type).

taken_apart(Type) :- unifying(Type, _).
taken_apart(Type) :- unifying(_, Type).

simple_type(bool; int; uint; double; string; bytes; timestamp; duration; null).
constructor(Type, Type)                  :- taken_apart(Type), simple_type(Type).
constructor(list(Item), list)            :- taken_apart(list(Item)).
constructor(map(Key, Value), map)        :- taken_apart(map(Key, Value)).
constructor(optional(Content), optional) :- taken_apart(optional(Content)).
constructor(type(Content), type)         :- taken_apart(type(Content)).
constructor(opaque(Name), named)         :- taken_apart(opaque(Name)).
constructor(object(Name), named)         :- taken_apart(object(Name)).
constructor(object(Root, Path, Node), named) :- taken_apart(object(Root, Path, Node)).

meeting(Earlier, Later, First, Second) :-
    unifying(Earlier, Later), Earlier != Later,
    constructor(Earlier, First), constructor(Later, Second).

takes_null(named; optional; timestamp; duration).
tolerates(null, Other; Other, null) :- takes_null(Other).

unified(Earlier, Later, Earlier) :-
    meeting(Earlier, Later, First, Second), tolerates(First, Second).
unified(Earlier, Later, Later)   :- meeting(Earlier, Later, type, type).
clashes(Earlier, Later) :- meeting(Earlier, Later, named, named).
clashes(Earlier, Later) :-
    meeting(Earlier, Later, First, Second), First != Second, not tolerates(First, Second).

inner_pair(list(A), list(B), A, B)         :- meeting(list(A), list(B), _, _).
inner_pair(optional(A), optional(B), A, B) :- meeting(optional(A), optional(B), _, _).
inner_pair(map(K, V), map(L, W), K, L)     :- meeting(map(K, V), map(L, W), _, _).
inner_pair(map(K, V), map(L, W), V, W)     :- meeting(map(K, V), map(L, W), _, _).

unifying(A, B) :- inner_pair(_, _, A, B).
clashes(Earlier, Later) :- inner_pair(Earlier, Later, A, B), clashes(A, B).

unified(list(A), list(B), list(C)) :- inner_pair(list(A), list(B), _, _), unified(A, B, C).
unified(optional(A), optional(B), optional(C)) :-
    inner_pair(optional(A), optional(B), _, _), unified(A, B, C).
unified(map(K, V), map(L, W), map(M, X)) :-
    meeting(map(K, V), map(L, W), _, _), unified(K, L, M), unified(V, W, X).
