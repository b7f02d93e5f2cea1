% Where the data of a field or of another resource can end up.
#program policy.

concealing(test; compared; examined; digested; size; presence; walked).
reveals(Expr, Operand) :- way(Expr, Way, Operand), not concealing(Way).
conceals(Expr, Operand) :- way(Expr, _, Operand), not reveals(Expr, Operand).
conceals(Expr, Operand) :- select(Expr, Operand, _, test).
made_from(Expr, Operand) :- computed(Expr), subexpression(Expr, Operand), not conceals(Expr, Operand).
made_from(Expr, Key)     :- map_pair(Expr, Key, _), not literal_text(Key, _).

form_source(Field, Field) :- field(Field, _, _).
form_source(mark(Source), Source) :- gives(_, mark(Source)).
form_source(mark(Source), Source) :- takes_form(_, mark(Source)).
form_source(inside(X), Source)    :- opaque(inside(X), X), form_source(X, Source).
form_source(key_of(X), Source) :-
    gives(key_of(X), key_of(X)), form_source(X, Source), not field_type(X, array),
    field(Source, _, _).
form_source(Expr, Source) :- made_from(Expr, Operand), whole_source(Operand, Source).
form_source(stored(Resource), read(Name, Key)) :-
    traced_as(Resource, Name), top_level_key(Resource, Key).
form_source(status_in(Resource), relayed(Resource, Key)) :-
    instance_of(Resource, Rgd), status_of(Rgd, Status), entry(Status, Key, _).

% whole_source(X, Source): the data in X, or anywhere below it.
used_whole(Operand) :- made_from(_, Operand).
whole_form(X, Form) :- used_whole(X), gives(X, Form).
used_whole(Part) :- whole_form(_, Form), has_part(Form, _, Part).
whole_source(X, Source) :- whole_form(X, Form), form_source(Form, Source).
whole_source(X, Source) :- whole_form(X, Form), has_part(Form, _, Part), whole_source(Part, Source).

% own_source(Value, Source): within one RGD, and out of the status of those nested in it.
own_source(Value, Source) :- takes_form(Value, Form), form_source(Form, Source).
own_source(inner(Value), Source) :- has_form(inner(Value), inside(X)), form_source(X, Source).
own_source(inner(Value), Source) :- has_form(inner(Value), _), takes_form(Value, mark(Source)).

status_part(Rgd, Key, Value) :-
    instance_of(_, Rgd), status_of(Rgd, Status), entry(Status, Key, Value).
status_part(Rgd, Key, Child) :- status_part(Rgd, Key, Value), entry(Value, _, Child).
relays(Value, Resource, Source) :-
    own_source(Value, relayed(Resource, Key)), instance_of(Resource, Rgd),
    status_part(Rgd, Key, Inner),
    own_source(Inner, Source).
own_source(Value, Source) :- relays(Value, _, Source), not is_relay(Source).
own_source(Value, Source) :-
    relays(Value, Resource, Field), supplies(Resource, Given, Field), own_source(Given, Source).
is_relay(relayed(Resource, Key)) :- form_source(_, relayed(Resource, Key)).

% supplies(Resource, Value, Field): a value of a nested instance becomes this field of it.
supplies(Resource, Resource, Root) :-
    instance_of(Resource, Rgd), instance_root(Rgd, Root), template(Resource, _).
supplies(Resource, Child, Member) :-
    supplies(Resource, Value, Field), entry(Value, Key, Child),
    field_entry(Field, (Key; any), Member).
supplies(Resource, Child, Member) :-
    supplies(Resource, Value, Field), below(Value, Key, Child), field_entry(Field, Key, Member).
supplies(Resource, Child, Member) :-
    supplies(Resource, Value, Field), entry(Value, any, Child), field_entry(Field, Key, Member),
    not keyed_member(Value, Key, _).
supplies(Resource, Child, Field) :-
    supplies(Resource, Value, Field), free_form(Field), entry(Value, _, Child).

flows_to(Source, Value) :- own_source(Value, Source), not is_relay(Source), has_form(Value, _).
flows_to(Source, Value) :-
    supplies(_, Given, Field), flows_to(Source, Given), flows_to(Field, Value).
