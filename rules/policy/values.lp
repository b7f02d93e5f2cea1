% The places of what an RGD renders, and what is known to stand in each.
#program policy.

template(Resource, Kind) :- resource_kind(Resource, _, Kind), not external(Resource, _).
include_when(Resource, Site) :- site(Site, Resource, include_when, _).
conditional(Resource) :- include_when(Resource, _).
conditional(Resource) :- conditional(Other), depends_on(Resource, Other).

spec_field(Field) :- field(Field, _, "spec").
spec_field(Child) :- spec_field(Field), field_entry(Field, _, Child).

result_member(Value, Key, Member) :- keyed_member(Value, Key, Member).
result_member(Value, any, Member) :- unkeyed_member(Value, Member).

% A place that is known to hold a scalar has nothing below it, whatever gives it.
place_type(Node, Type) :- expression(Node, Expr), has_type(Expr, Type).
place_type(Node, Type) :-
    written_site(Node, Site), target(Site, Slot), slot_node(Slot, Schema), cel_type(Schema, Type).
place_type(Value, Type)  :- place_type(Value, optional(Type)).
place_type(Member, Type) :-
    result_member(Value, _, Member), place_type(Value, (list(Type); map(_, Type))).
place_type(Member, Type) :-
    keyed_member(Value, Key, Member), place_type(Value, object(_, _, Schema)),
    property(Schema, Key, Child),
    cel_type(Child, Type).
flat_place(Value) :- place_type(Value, Type), flat_type(Type).

% An expression that can only fail, or that could not be read, gives what nobody knows.
real_form(Value, Form) :- takes_form(Value, Form), gives(Form, Form).
formless(Node) :-
    written(Node, _, expression), not real_form(Node, _), not takes_form(Node, nothing).
formless(Member) :-
    result_member(_, _, Member), not real_form(Member, _), not takes_form(Member, nothing).

% `inner(Value)` stands for all that lies below it and has no place of its own, however deep.
hides_parts(Value, X)       :- real_form(Value, Form), opaque(Form, X), not flat_place(Value).
hides_parts(Value, mistake) :- formless(Value), not flat_place(Value).
has_form(Value, Form) :- real_form(Value, Form).
has_form(Value, inside(mistake))  :- formless(Value).
has_form(inner(Value), inside(X)) :- hides_parts(Value, X), not unkeyed_member(Value, _).
has_form(Node, Node) :- written(Node, _, (scalar; mapping; list)).

obscure(Value) :- hides_parts(Value, X), not free_form(X).
vague(inner(Value)) :- obscure(Value), has_form(inner(Value), _).
vague(Member) :- obscure(Value), below(Value, Key, Member), not known_key(Value, Key).

entry(Node, Key, Child)   :- written_entry(Node, Key, Child), has_form(Child, _).
below(Value, Key, Member) :-
    result_member(Value, Key, Member), has_form(Member, _), not flat_place(Value).
entry(Value, Key, Member) :- below(Value, Key, Member), known_key(Value, Key).
entry(Value, any, Member) :- below(Value, any, Member).
entry(Value, any, inner(Value)) :- has_form(inner(Value), _).
entry(inner(Value), any, inner(Value)) :- has_form(inner(Value), _), not flat_inside(Value).
flat_inside(Value) :-
    hides_parts(Value, _), place_type(Value, (list(Type); map(_, Type))), flat_type(Type).

value(Node, Owner)  :- written(Node, Owner, _), has_form(Node, _).
value(Child, Owner) :- value(Value, Owner), entry(Value, _, Child).
value(Child, Owner) :- value(Value, Owner), below(Value, _, Child).

% Constants.
listed_constant(Form, Constant)  :- written_constant(Form, Constant).
listed_constant(Field, Constant) :- field_marker(Field, "enum", Constant).
listed_constant(Field, (true; false)) :- field_type(Field, boolean).
listed_constant(Expr, (true; false))  :- computed(Expr), has_type(Expr, bool).
may_equal(Value, Constant) :- looked_at(Value), has_form(Value, Form), listed_constant(Form, Constant).
may_equal(Value, Constant) :-
    looked_at(Value), real_form(Value, Field), field_marker(Field, "default", Constant).
open_ended(Value) :- looked_at(Value), has_form(Value, Form), not listed_constant(Form, _).
has_two_constants(Value) :- may_equal(Value, One), may_equal(Value, Other), One < Other.
equals(Value, Constant) :-
    may_equal(Value, Constant), not open_ended(Value), not has_two_constants(Value).
