% Macros, typed as functions: the first argument is the type of the first variable, and the rest are
% those of the bodies. `macro(N)` has N variables.

signature(standard, ("all"; "exists"; "exists_one"), macro(1), (dyn, bool), bool).
signature(standard, "filter", macro(1), (var(a), bool), list(var(a))).
signature(standard, "map", macro(1), ((dyn, var(a)); (dyn, bool, var(a))), list(var(a))).
signature(lists, "sortBy", macro(1), (var(a), Key), list(var(a))) :-
    Key = (int; uint; double; bool; duration; timestamp; string; bytes).
signature(optionals, "optMap", macro(1), (dyn, var(a)), optional(var(a))).
signature(optionals, "optFlatMap", macro(1), (dyn, optional(var(a))), optional(var(a))).
signature(bindings, "cel.bind", macro(1), (dyn, var(a)), var(a)).
signature(two_variables, ("all"; "exists"; "exists_one"; "existsOne"), macro(2), (dyn, bool), bool).
signature(two_variables, "transformList", macro(2), Parameters, list(var(a))) :-
    Parameters = ((dyn, var(a)); (dyn, bool, var(a))).
signature(two_variables, "transformMap", macro(2), Parameters, map(var(a), var(b))) :-
    Parameters = ((var(a), var(b)); (var(a), bool, var(b))).
signature(two_variables, "transformMapEntry", macro(2), Parameters, map(var(a), var(b))) :-
    Parameters = ((dyn, map(var(a), var(b))); (dyn, bool, map(var(a), var(b)))).

binding_style("cel.bind", value; ("optMap"; "optFlatMap"), content; "sortBy", item).
range_style(Macro, Style) :-
    call(Macro, Function, macro(_Count), _Arity), binding_style(Function, Style).
range_style(Macro, loop(Count)) :-
    call(Macro, Function, macro(Count), _Arity), not binding_style(Function, _).

ranging(Macro, Style, Type) :-
    range_style(Macro, Style), operand(Macro, 0, Range), has_type(Range, Type).

binding_type(variable(Macro, 0), Type)    :- ranging(Macro, value, Type).
binding_type(variable(Macro, 0), Content) :- ranging(Macro, content, optional(Content)).
binding_type(variable(Macro, 0), Item)    :- ranging(Macro, (item; loop(1)), list(Item)).
binding_type(variable(Macro, 0), Key)     :- ranging(Macro, loop(_), map(Key, _)).
binding_type(variable(Macro, 1), Value)   :- ranging(Macro, loop(2), map(_, Value)).
binding_type(variable(Macro, 0), int)     :- ranging(Macro, loop(2), list(_)).
binding_type(variable(Macro, 1), Item)    :- ranging(Macro, loop(2), list(Item)).
binding_type(variable(Macro, 0), free)    :- ranging(Macro, content, (dyn; free; null)).
binding_type(variable(Macro, 0), dyn)     :- ranging(Macro, (item; loop(1); loop(2)), (dyn; free)).
binding_type(variable(Macro, 1), dyn)     :- ranging(Macro, loop(2), (dyn; free)).

% `sortBy` hands its range to a function, where `dyn` leaves the type of the items unbound.
arguments(Macro, 1, ((), Type)) :-
    binding_type(variable(Macro, 0), Type), not range_style(Macro, item).
arguments(Macro, 1, ((), Item)) :- ranging(Macro, item, list(Item)).
arguments(Macro, 1, ((), free)) :- ranging(Macro, item, (dyn; free)).
