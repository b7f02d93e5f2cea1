% What RGDs hand to one that is nested in them and was not named: only that counts of it.
#program policy.

lent_field(Field) :- lent(Rgd), field(Field, Rgd, _).

% settles(Field, Value): the field decides the value, or which objects have it.
settles(Field, Value) :- lent_field(Field), influences(Field, Value).
settles(Field, Value) :- lent_field(Field), multiplies(Field, Resource), value(Value, Resource).
settles(Field, Value) :- settles(Field, Given), supplies(_, Given, Inner), settles(Inner, Value).
multiplies(Field, Resource) :- switches(Field, Resource).
multiplies(Field, Resource) :- site(_, Resource, for_each, Expr), consults(Expr, Field).
multiplies(Field, Resource) :- multiplies(Field, Other), depends_on(Resource, Other).

handed(Given, Value) :- supplies(_, Place, Field), settles(Field, Value), inside_of(Place, Given).
handed_below(Given, Value)  :- handed(Given, Value).
handed_below(Given, Holder) :- handed_below(Given, Value), entry(Holder, _, Value).

inside_of(Node, Node)   :- instance_of(Resource, _), written(Node, Resource, (scalar; expression)).
inside_of(Member, Node) :- inside_of(Place, Node), below(Place, _, Member).
inside_of(inner(Place), Node) :- inside_of(Place, Node), has_form(inner(Place), _).

% The constants that a field can get, where they are all known.
given_form(Field, Form) :- lent_field(Field), supplies(_, Given, Field), has_form(Given, Form).
given_constant(Field, Constant) :-
    given_form(Field, Form), listed_constant(Form, Constant), not lent_field(Form).
given_constant(Field, Constant) :- given_form(Field, Outer), given_constant(Outer, Constant).
given_constant(Field, Constant) :- not_always_given(Field), field_marker(Field, "default", Constant).

surely_given(Resource, Field) :-
    supplies(Resource, Given, Field), written(Given, Resource, _), not doubtful(Given).
not_always_given(Field) :-
    lent_field(Field), field(Field, Rgd, _), instance_of(Resource, Rgd), template(Resource, _),
    not surely_given(Resource, Field).

given_anything(Field) :- given_form(Field, Form), not listed_constant(Form, _), not lent_field(Form).
given_anything(Field) :- given_form(Field, Outer), given_anything(Outer).
given_anything(Field) :- lent_field(Field), not spec_field(Field).
given_anything(Field) :- given_constant(Field, (json(_); number(_))).
given_anything(Child) :- filled_in(Field), field_entry(Field, _, Child).
% Items are not told apart, and a default's members are not followed.
filled_in(Field) :- lent_field(Field), field_entry(Field, any, _).
filled_in(Field) :- given_constant(Field, json(Text)), Text != "{}".
filled_in(Child) :- filled_in(Field), field_entry(Field, _, Child).

confined(Rgd, Field) :- lent(Rgd), field(Field, Rgd, _), not given_anything(Field).
