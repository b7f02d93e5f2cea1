% The abstract instance. Each model picks one for every RGD of the batch.
%
% An input is one place in the instance: a field, an item, or a key of a map. It holds its usual
% value unless another is picked, so the model with no picks has only the required fields.
% Legality is derived, not demanded: an RGD with no legal instance must not sink the others.
#program search.

usually_absent(Input) :- input_member(_Parent, _Key, Input, (optional; odd)).
usual(Input, absent) :- usually_absent(Input).
usual(Input, Sample) :- input(Input, _Rgd, _Field, Sample, _Grade), not usually_absent(Input).

alternative(Input, Value, Grade, Rank) :- input_candidate(Input, Value, Grade, Rank).
alternative(Input, Sample, Grade, 1) :-
    usually_absent(Input), input(Input, _Rgd, _Field, Sample, Grade).
alternative(Input, absent, declared, 1) :- input_member(_Parent, _Key, Input, preset).
alternative(Spec, absent, odd, 39) :- spec_may_be_absent(Spec).

variable_input(Input) :- alternative(Input, _, _, _).
{ picks(Input, Value) : alternative(Input, Value, _Grade, _Rank) } 1 :- variable_input(Input).
repicked(Input) :- picks(Input, _).

input_value(Input, Value) :- picks(Input, Value).
input_value(Input, Value) :- usual(Input, Value), not repicked(Input).

odd_instance(Rgd) :-
    picks(Input, Value), alternative(Input, Value, odd, _),
    input(Input, Rgd, _Field, _Sample, _Grade).
odd_instance(Rgd) :-
    repicked(Input), input_member(_Parent, _Key, Input, odd),
    input(Input, Rgd, _Field, _Sample, _Grade).

% What expressions see of it.
has_entry(fields(Parent), Key, Value) :-
    input_member(Parent, Key, Child, _Presence), input_value(Child, Value).
has_entry(fields(Parent), Key, Value) :- input_alias(Parent, Key, Child), input_value(Child, Value).
has_entry(fields(Parent), Key, open(cluster)) :- input_supplied(Parent, Key).

cell(fields(Parent), Position, Value) :-
    input_entry(Parent, Position, _, Child), input_value(Child, Value).
cell_key(fields(Parent), Position, Key) :- input_entry(Parent, Position, Key, _).
cell(Handle, Position, Value) :- input_cell(Handle, Position, Child), input_value(Child, Value).
counted(Handle, 0, 0) :- input(_Input, _Rgd, _Field, container(_Kind, Handle, _Extent), _Grade).

% Admission. Markers have been applied to the candidates; what spans several inputs is here.
presence_matters(Input)  :- input_rule(Input, _, _).
presence_matters(List)   :- input_item_key(List, _, _, _).
presence_matters(Parent) :- presence_matters(Child), input_member(Parent, _Key, Child, _Presence).
presence_matters(Parent) :- presence_matters(Child), input_cell(items(Parent), _, Child).

input_present(Root) :- searched_rgd(_, Root, _).
input_present(Child) :-
    presence_matters(Child), input_member(Parent, _Key, Child, _Presence), input_present(Parent),
    not input_value(Child, absent).
input_present(Child) :-
    presence_matters(Child), input_cell(items(List), Position, Child), input_present(List),
    input_value(List, container(list, _, Length)), Position < Length.

frame(Scope, self(Input)) :- input_rule(Input, Scope, _).
binds(Scope, self(Input), self, Value) :-
    input_rule(Input, Scope, _), input_value(Input, Value), Value != absent.
tested(Expr) :- input_rule(_, _, Expr).
breaks_rule(Input) :- input_rule(Input, _, Expr), truth(Expr, self(Input), false).
breaks_rule(Input) :- input_rule(Input, _, Expr), fails_in(Expr, self(Input)).
illegal(Rgd) :-
    breaks_rule(Input), input_present(Input), input(Input, Rgd, _Field, _Sample, _Grade).

items_differ(List, One, Other) :-
    input_item_key(List, One, Number, Left), input_item_key(List, Other, Number, Right),
    One < Other, input_value(Left, Value), not input_value(Right, Value).
illegal(Rgd) :-
    input_item_key(List, One, 0, _), input_item_key(List, Other, 0, _), One < Other,
    input_present(List), input_value(List, container(list, _, Length)), Other < Length,
    not items_differ(List, One, Other), input(List, Rgd, _Field, _Sample, _Grade).

legal(Rgd) :- searched_rgd(Rgd, _, Spec), not illegal(Rgd), not picks(Spec, absent).
