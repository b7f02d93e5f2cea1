% What may stand in place of the cursor, which is written as a name that nothing declares.

%% A name by itself

cursor_name(Expr, Scope) :- cursor(Name), identifier(Expr, Scope, Name).
searched(Scope, Name) :- cursor_name(_, Scope), declares(_, Name, _).
in_sight(Name, Binding) :- cursor_name(_, Scope), visible(Scope, Name, Binding), Binding != unclear.

holds_cursor(Expr) :- cursor_name(Expr, _).
holds_cursor(Expr) :- holds_cursor(Operand), subexpression(Expr, Operand).
cursor_site(Owner, Role) :- holds_cursor(Expr), site(_, Owner, Role, Expr).

% kro declares more names than it allows in a place.
barred(Binding) :-
    cursor_site(Owner, ready_when), in_sight(_, Binding), binding_name(Binding, _Name),
    Binding != resource(Owner), Binding != each(Owner).
barred(resource(Owner)) :- cursor_site(Owner, ready_when), iterates(Owner, _).
barred(resource(Owner)) :- cursor_site(Owner, Role), orders(Role).
barred(runtime) :- cursor_site(_, Role), Role != condition, Role != below_conditions.
barred(resource(Other)) :-
    cursor_site(_, include_when), in_sight(_, resource(Other)),
    not enabled(conditions_on_resources).
barred(instance(Rgd)) :- cursor_site(Rgd, status), not enabled(schema_in_status).

name_offer(Name, Type) :- in_sight(Name, Binding), not barred(Binding), binding_type(Binding, Type).
name_offer(Name, dyn) :-
    in_sight(Name, Binding), not barred(Binding), not binding_type(Binding, _).

in_release(Function, Style, Parameters, Result) :-
    cursor_in_expression, signature(Library, Function, Style, Parameters, Result),
    enabled(library(Library)).
cursor_in_expression :- cursor_name(_, _).
cursor_in_expression :- cursor_receiver(_).

% `json.marshal` and `cel.bind` are single names, which a dot may have begun.
begins_call :- cursor_name(_, _).
begins_call :- cursor_receiver(Expr), undeclared(Expr, _, _).
function_offer(Function, global, Parameters, Result) :-
    begins_call, in_release(Function, global, Parameters, Result).
function_offer(Function, global, (), var(a)) :-
    begins_call, in_release(Function, _, _, _), binding_style(Function, value).
function_offer("has", global, (dyn,), bool) :- cursor_name(_, _).

value_offer(Root, Path) :-
    cursor_name(Expr, _), operand(Call, _Position, Expr), call(Call, ("_==_"; "_!=_"), _, _),
    operand(Call, _OtherPosition, Other), reads_field(Other, Root, Path).

%% After a dot

cursor_receiver(Operand) :- cursor(Name), select(_, Operand, Name, _).
receiver_type(Type) :- cursor_receiver(Operand), has_type(Operand, Type).
offers_fields(Type) :- receiver_type(Type).
offers_fields(Type) :- offers_fields(optional(Type)).

% A reserved word is offered as it is, not escaped.
escaped_keyword(Spelling) :- cel_keyword(Name), cel_spelling(Name, Spelling).
field_offer(Name, Type, Root, at(Path, Name)) :-
    offers_fields(object(Root, Path, Node)), readable(Node, Name, Child), cel_type(Child, Type),
    not escaped_keyword(Name).
name_offer(Name, Type) :- offers_fields(object(Library)), library_field(Library, Name, Type).

% A map has the keys that its template writes.
entry_offer(Key, Type) :-
    cursor_receiver(Map), has_type(Map, map(string, Type)),
    reads_field(Map, resource(Resource), Path), template_sets(Resource, at(Path, Key)).

% A method fits if its first parameter matches, as in any call.
cursor_called :- cursor(Name), select(_, _, Name, plain).
method_form(Function, Parameters, Result) :-
    cursor_called, in_release(Function, member, Parameters, Result).
first_parameter((A,), A)         :- method_form(_, (A,), _).
first_parameter((A, B), A)       :- method_form(_, (A, B), _).
first_parameter((A, B, C), A)    :- method_form(_, (A, B, C), _).
first_parameter((A, B, C, D), A) :- method_form(_, (A, B, C, D), _).
pattern(First) :- first_parameter(_, First).
matching(First, Type) :- first_parameter(_, First), receiver_type(Type).
function_offer(Function, member, Parameters, Result) :-
    method_form(Function, Parameters, Result), first_parameter(Parameters, First),
    receiver_type(Type), matched(First, Type, _A, _B).

receiver_suits((item; loop)) :- receiver_type((list(_); dyn)).
receiver_suits(loop)    :- receiver_type(map(_, _)).
receiver_suits(content) :- receiver_type(optional(_)).
macro_fits(Function) :- receiver_suits(Style), binding_style(Function, Style).
macro_fits(Function) :-
    receiver_suits(loop), in_release(Function, macro(_), _, _), not binding_style(Function, _).
function_offer(Function, macro(Count), Parameters, Result) :-
    cursor_called, macro_fits(Function), in_release(Function, macro(Count), Parameters, Result).

%% Outside expressions: a marker of SimpleSchema, or a key of the RGD itself

withheld(Feature) :- adds(_, Feature), not enabled(Feature).
marker_offer(Key, Form) :-
    cursor(Name), marker(Node, _, Name), declared_type(Node, Type), marker_takes(Key, Type, Form),
    not withheld(marker(Key)), not marker(Node, _, Key).
key_offer(Key) :-
    cursor(Name), slot(_, Parent, Name), slot_form(Parent, Form), form_field(Form, Key, _),
    not withheld(field(Form, Key)).
