%! literal-argument (error): a literal format string, pattern or message is malformed.
%! why: cel-go checks these when it compiles an expression, not when it runs it.
%! stage: cel
%! message uncompilable_pattern(Reason): the pattern does not compile: {Reason}
%! help: patterns are RE2, which has no lookaround and no backreferences
%! message malformed_format(Reason): bad format string: {Reason}
%! help: a clause is `%%`, or `%` with an optional `.precision` and one of `s d f e b x X o`
%! message long_precision(Most): a precision may be at most {Most}
%! message format_count(Clauses, Values): the format string has {Clauses} clauses, and the list
%!   {Values} values
%! message unformattable(Verb, Type): `%{Verb}` cannot format a value of type `{Type:type}`
%! message unknown_message: unknown message type
%! message message_field_type(Wanted, Type): expected `{Wanted:type}`, found `{Type:type}`
%! message unknown_message_field(Field): the message has no field `{Field}`

finding(uncompilable_pattern(Reason), operand(Call, 1)) :-
    bad_pattern(Call, Reason), call(Call, Function, _Style, _Arity), Function != "matches".
finding(uncompilable_pattern(Reason), operand(Call, 1)) :-
    bad_pattern(Call, Reason), enabled(checked_patterns).

finding(malformed_format(Reason), operand(Call, 0)) :-
    bad_format(Call, Reason), format_values(Call, _, _).
finding(long_precision(Most), operand(Call, 0)) :-
    precision_above(Call, Most), format_values(Call, _, _), enabled(bounded_precision).
finding(format_count(Clauses, Size), Call) :-
    format_clauses(Call, Clauses), format_values(Call, _, Size), Clauses != Size.

finding(unformattable(Verb, Type), operand(Call, 1)) :-
    formatting(Call, Verb, Type), Verb != "s", not formats(Verb, Type).
finding(unformattable("s", Type), operand(Call, 1)) :-
    formatting(Call, "s", Type), Type = (object(_, _, _); object(_); opaque(_); optional(_)).

known_message(Expr) :- message(Expr, _), has_type(Expr, _Type).
finding(unknown_message, token(Expr)) :- message(Expr, _), not known_message(Expr).
finding(unknown_message_field(Field), Expr) :-
    message_field(Expr, Position, Field), known_message(Expr),
    not message_wants(Expr, Position, _).
finding(message_field_type(Wanted, Type), operand(Expr, Position)) :-
    message_wants(Expr, Position, Wanted), member_type(Expr, Position, Type),
    clashes(Wanted, Type).
