% cel-go fixes a call's overload by its operand's checked type. The evaluator goes by the value
% instead, and so is told of the calls where the two can differ: plain JSON has lost these types,
% and an empty list shows none.

lost_in_json("uint", uint; "double", double; "bytes", bytes).
lost_in_json("timestamp", timestamp; "duration", duration).

fixed_operand(Expr, Name) :-
    call(Expr, Function, global, 1), operand_type(Expr, 0, Type), lost_in_json(Name, Type),
    Function = ("string"; "bytes"; "int"; "uint"; "double"; "timestamp"; "duration").
fixed_operand(Expr, Name) :-
    call(Expr, Function, member, 1), operand_type(Expr, 0, list(Type)), lost_in_json(Name, Type),
    Function = ("sum"; "min"; "max"; "sort"; "isSorted").
