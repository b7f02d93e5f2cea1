% writable: whether a result (left), once it is JSON, has the form that its field (right) takes.
% This is the API server's question, which `dyn()` does not silence.

json_form(bool, boolean; int, integer; uint, integer; double, number; list, array).
json_form((string; bytes; timestamp; duration), string).
json_form((map; object), object).

% A whole double is written as an integer.
form_fits(Form, Form) :- json_form(_, Form).
form_fits(integer, number; number, integer).

mismatch(writable, Result, Target, kind) :-
    kinds(writable, Result, Target, ResultKind, TargetKind),
    json_form(ResultKind, Form), json_form(TargetKind, Wanted), not form_fits(Form, Wanted).

typeless_member(Node, Name) :- typeless(Child), readable(Node, Name, Child).
mismatch(writable, Result, object(Root, Path, Node), extra(Name)) :-
    asks(writable, Result, object(Root, Path, Node)), type_field(Result, Name, _),
    not node_flag(Node, preserves_unknown), not has_field(Node, Name),
    not typeless_member(Node, Name).

descends(writable, Result, Target, Step, Inner, Wanted) :-
    asks(writable, Result, Target), type_part(Result, Step, Inner), type_part(Target, Step, Wanted).
descends(writable, Result, map(Key, Wanted), Name, Inner, Wanted) :-
    asks(writable, Result, map(Key, Wanted)), type_field(Result, Name, Inner).
descends(writable, optional(Content), Target, content, Content, Target) :-
    asks(writable, optional(Content), Target).
