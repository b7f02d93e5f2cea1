% What there is to say of each name in an expression, for one who points at it.

% The name in `has(a.f)` stands for the field, not for the test.
named_type(Expr, Type) :- has_type(Expr, Type), not select(Expr, _, _, test).
named_type(Expr, Type) :- select(Expr, _, _, test), selected(Expr, test, Type).

reads_field(Expr, Root, Path) :- reading(Expr, _, Root, Path, _).

% A field is there whenever its object is, if its schema or its template sees to that.
selects_field(Expr, Node, Key, Child) :-
    selecting(Expr, Name, object(_, _, Node), _), readable(Node, Name, Child),
    property(Node, Key, Child), spelt_as(Key, Name).
spelt_as(Name, Name) :- select(_, _, Name, _).
spelt_as(Key, Name)  :- cel_spelling(Key, Name).
assured(Expr) :- selects_field(Expr, Node, Key, _), required_field(Node, Key).
assured(Expr) :- selects_field(Expr, _, _, Child), required_field(Child).
assured(Expr) :- selects_field(Expr, _, _, Child), has_default(Child).
assured(Expr) :- selects_field(Expr, _, _, Child), defaulted_node(Child).
assured(Expr) :- reads_field(Expr, resource(Resource), Path), template_sets(Resource, Path).
assured(Expr) :- reads_field(Expr, _, Path), object_top(Top), always_set(Top, Path).
object_top(top; at(top, item)).
always_set(Top, at(Top, ("apiVersion"; "kind"; "metadata"))) :- object_top(Top).
always_set(Top, at(at(Top, "metadata"), ("name"; "namespace"; "uid"))) :- object_top(Top).

may_be_absent(Expr) :- selected(Expr, _, _), not assured(Expr).
may_be_absent(Expr) :- select(Expr, Operand, _Field, _Mode), may_be_absent(Operand).

% The overloads that a call's arguments fit, or else all of its function's.
fitted(Expr, Parameters) :- applies(Expr, Use), succeeded(Use, Parameters, _, _, _).
call_form(Expr, Function, Style, Parameters, Result) :-
    call(Expr, Function, Style, _), overload(Function, Style, _, Parameters, Result),
    fitted(Expr, Parameters).
call_form(Expr, Function, Style, Parameters, Result) :-
    call(Expr, Function, Style, _), overload(Function, Style, _, Parameters, Result),
    not fitted(Expr, _).
