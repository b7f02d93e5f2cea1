% The texts and fields that the RGD puts into a value.
#program policy.

spelling_node(Value, Form) :- looked_at(Value), has_form(Value, Form).
spelling_node(Value, Form) :-
    spelling_node(Value, Expr), made_from(Expr, Operand), whole_form(Operand, Form).
spelling_node(Value, Form) :-
    spelling_node(Value, Whole), has_part(Whole, _, Part), gives(Part, Form).

spelt_with(Value, Text)  :- spelling_node(Value, Form), written_constant(Form, Text), Text >= "".
spelt_with(Value, Text)  :- spelling_node(Value, Expr), joined_text(Expr, Text).
spelt_with(Value, Field) :- spelling_node(Value, Field), field(Field, _, _).
