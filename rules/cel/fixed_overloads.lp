% cel-go fixes a call's overload by its operand's checked type. The evaluator goes by the value
% instead, and so is told of the calls where the two can differ: plain JSON has lost these types,
% and an empty list shows none.

lost_in_json("uint", uint; "double", double; "bytes", bytes).
lost_in_json("timestamp", timestamp; "duration", duration).

conversion("string"; "bytes"; "int"; "uint"; "double"; "timestamp"; "duration").
goes_by_items("sum"; "min"; "max"; "sort"; "isSorted").

fixed_operand(Expr, Name) :-
    conversion(Function), lost_in_json(Name, Type),
    applies(Expr, use(Function, global, 1, ((), Type))).
fixed_operand(Expr, Name) :-
    goes_by_items(Function), lost_in_json(Name, Type),
    applies(Expr, use(Function, member, 1, ((), list(Type)))).
