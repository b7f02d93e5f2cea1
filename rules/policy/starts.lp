% The first piece of a text.
#program policy.

leads_with(Expr, First) :-
    aggregate(Expr, interpolation, _), not leading_text(Expr, _), operand(Expr, 0, First).
leads_with(Expr, First) :-
    computed(Expr), call(Expr, ("_+_"; "string"; "trim"; "lowerAscii"), _, _),
    operand(Expr, 0, First).
leads_with(Expr, First) :-
    call(Expr, "format", member, 2), not leading_text(Expr, _), operand(Expr, 0, Format),
    literal_text(Format, _),
    operand(Expr, 1, List), aggregate(List, list, _), operand(List, 0, First).
leading_form(Value, Form) :- looked_at(Value), has_form(Value, Form).
leading_form(Value, Next) :-
    leading_form(Value, Form), leads_with(Form, First), gives(First, Next), gives(Next, Next).
form_start(Form, Constant) :- leading_form(_, Form), listed_constant(Form, Constant).
form_start(Expr, Text)     :- leading_text(Expr, Text).
form_start(Field, Field)   :- leading_form(_, Field), field(Field, _, _), not listed_constant(Field, _).
form_start(inside(Field), Field) :- free_form(Field).
begins_with(Value, Start) :- leading_form(Value, Form), form_start(Form, Start).
begins_with(Value, unknown) :-
    leading_form(Value, Form), not form_start(Form, _), not leads_with(Form, _).
