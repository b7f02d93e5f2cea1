% subtype: the right schema admits every value that the left one does.
%
% Joins go one step at a time and keep the pair, or the grounder may pair up unrelated nodes.

relation(subtype, schemas).

giving(Left, Right, Form) :- asks(subtype, Left, Right), Left != Right, takes(Left, Form).

suspected(Left, Right, Form, form(Form)) :- giving(Left, Right, Form), not offers(Right, Form).

% From here on, one form at a time. `spanning` has too many values to test each.
shared(Left, Right, Form)   :- giving(Left, Right, Form), offers(Right, Form).
spanning(Left, Right, Form) :- shared(Left, Right, Form), not finite(Left, Form).

% Enums and booleans on the left.
testing(Left, Right, Value, Form) :- shared(Left, Right, Form), member(Left, Value, Form).

suspected(Left, Right, Form, value(Value)) :-
    testing(Left, Right, Value, Form), listed(Right, _), not listed(Right, Value).
suspected(Left, Right, Form, value(Value)) :-
    testing(Left, Right, Value, Form), constraint_refuses(Value, Right, _).

% Patterns, formats and CEL rules run outside clingo, which then starts again with the results.
untried(Value, Right) :- testing(_, Right, Value, _), constraint(Right, _), not tried(Value, Right).

% Bounds, against the ends of a range or against one value.
extent(Left, Right, Form, Side, Rank, bound(Form, Side)) :-
    spanning(Left, Right, Form), reaches(Left, Form, Side, Rank).
extent(Left, Right, Form, (low; high), Rank, value(Value)) :-
    testing(Left, Right, Value, Form), value_size(Value, Rank).

suspected(Left, Right, Form, Why) :-
    extent(Left, Right, Form, low, Rank, Why), bound(Right, Form, low, Low), Rank < Low.
suspected(Left, Right, Form, Why) :-
    extent(Left, Right, Form, high, Rank, Why), bound(Right, Form, high, High), Rank > High.
suspected(Left, Right, Form, unlisted(Form)) :- spanning(Left, Right, Form), finite(Right, Form).

% Lists.
given_items(Left, Right, Item) :- spanning(Left, Right, array), has_items(Left, Item).
item_pair(Left, Right, Item, Wanted) :- given_items(Left, Right, Item), element(Right, Wanted).

inner_pair_of(Left, Right, array, item, Item, Wanted) :- item_pair(Left, Right, Item, Wanted).
suspected(Left, Right, array, null_item) :-
    item_pair(Left, Right, Item, Wanted), null_item(Item), not null_item(Wanted).

% Items that differ in some keys differ as wholes, and in any larger set of keys.
needs_distinct(Left, Right) :- given_items(Left, Right, _), unique_items(Right), not single(Left).
distinct_enough(Left, Right) :-
    needs_distinct(Left, Right), unique_items(Left), not list_key(Right, _).
distinct_enough(Left, Right) :-
    needs_distinct(Left, Right), list_key(Left, _), list_key(Right, Name) : list_key(Left, Name).
suspected(Left, Right, array, repeats) :-
    needs_distinct(Left, Right), not distinct_enough(Left, Right).

% Objects and maps. A field that a side does not declare falls under its `rest`, if it has one.
objects(Left, Right) :- spanning(Left, Right, object).
named_field(Left, Right, Name) :- objects(Left, Right), property(Left, Name, _Child).
named_field(Left, Right, Name) :- objects(Left, Right), property(Right, Name, _Child).
named_field(Left, Right, Name) :- objects(Left, Right), demands(Right, Name).

looked_up(Left, Right, Name, (Left; Right)) :- named_field(Left, Right, Name).
found(Left, Right, Name, Node, Child) :-
    looked_up(Left, Right, Name, Node), property(Node, Name, Child).
found(Left, Right, Name, Node, Child) :-
    looked_up(Left, Right, Name, Node), rest(Node, Child), not property(Node, Name, _).
field_pair(Left, Right, Name, Given, Wanted) :-
    found(Left, Right, Name, Left, Given), found(Left, Right, Name, Right, Wanted).
given_rest(Left, Right, Given) :- objects(Left, Right), rest(Left, Given).
rest_pair(Left, Right, Given, Wanted) :- given_rest(Left, Right, Given), rest(Right, Wanted).

inner_pair_of(Left, Right, object, Name, Given, Wanted) :-
    field_pair(Left, Right, Name, Given, Wanted).
inner_pair_of(Left, Right, object, value, Given, Wanted) :- rest_pair(Left, Right, Given, Wanted).

may_lack(Left, Right, Name) :- objects(Left, Right), demands(Right, Name), not demands(Left, Name).
suspected(Left, Right, object, missing(Name)) :- may_lack(Left, Right, Name).
suspected(Left, Right, object, extra(Name)) :-
    objects(Left, Right), property(Left, Name, _Child), not property(Right, Name, _),
    not rest(Right, _).
suspected(Left, Right, object, extra_keys) :- given_rest(Left, Right, _), not rest(Right, _).

null_field(Node, Name) :- found(_, _, Name, Node, Child), keeps_null(Child).
null_field(Node, Name) :-
    found(_, _, Name, Node, Child), usable_default(Child), not nullable(Child).
null_field(Node, Name) :-
    found(_, _, Name, Node, Child), not nullable(Child), not null_refused(Child),
    not demands(Node, Name).
null_given(Left, Right, Name) :- field_pair(Left, Right, Name, _, _), null_field(Left, Name).
suspected(Left, Right, object, null_field(Name)) :-
    null_given(Left, Right, Name), not null_field(Right, Name), not may_lack(Left, Right, Name).
suspected(Left, Right, object, null_field(Name)) :-
    cleared(Left, Right, object, missing(Name)), field_pair(Left, Right, Name, Given, Wanted),
    keeps_null(Given), null_refused(Wanted).
suspected(Left, Right, object, null_value) :-
    rest_pair(Left, Right, Given, Wanted), null_refused(Wanted), not null_refused(Given).

% A pattern, format or rule is met by having it too.
must_meet(Left, Right, Constraint) :-
    spanning(Left, Right, Form), constrains(Right, Form, Constraint).
not_implied(Left, Right, constraint(Constraint)) :-
    must_meet(Left, Right, Constraint), not constraint(Left, Constraint).

% Even then both must see one value, and they run after defaults are filled in. So do checks for
% repeats.
rule_reading(Left, Right, constraint(Constraint), Part) :-
    must_meet(Left, Right, Constraint), constraint_reads(Constraint, Part).
relies_on(Left, Right, Why, Left, Right) :- rule_reading(Left, Right, Why, everything).
relies_on(Left, Right, Why, Given, Wanted) :-
    rule_reading(Left, Right, Why, Name), field_pair(Left, Right, Name, Given, Wanted).
relies_on(Left, Right, Why, Given, Wanted) :-
    rule_reading(Left, Right, Why, Name), rest_pair(Left, Right, Given, Wanted),
    not property(Left, Name, _), not property(Right, Name, _).

distinct_items(Left, Right, Item, Wanted) :-
    distinct_enough(Left, Right), item_pair(Left, Right, Item, Wanted).
distinct_keys(Left, Right, Item, Wanted, Name) :-
    distinct_items(Left, Right, Item, Wanted), list_key(Left, Name).
relies_on(Left, Right, repeats, Item, Wanted) :-
    distinct_items(Left, Right, Item, Wanted), not list_key(Left, _).
relies_on(Left, Right, repeats, Given, Wanted) :-
    distinct_keys(Left, Right, Item, Other, Name), field_pair(Item, Other, Name, Given, Wanted).

asks(same_reading, Given, Wanted) :- relies_on(_, _, _, Given, Wanted).
not_implied(Left, Right, Why) :-
    relies_on(Left, Right, Why, Given, Wanted), fails(same_reading, Given, Wanted).
not_implied(Left, Right, Why) :-
    relies_on(Left, Right, Why, Given, Wanted), other_default(Given, Wanted), Given != Left.
not_implied(Left, Right, Why) :-
    rule_reading(Left, Right, Why, Name), defaulted(Right, Name), not defaulted(Left, Name).
not_implied(Left, Right, repeats) :-
    distinct_items(Left, Right, Item, Wanted), other_default(Item, Wanted).
doubted_form(Left, Right, array, repeats) :- not_implied(Left, Right, repeats).
doubted_form(Left, Right, Form, constraint(Constraint)) :-
    not_implied(Left, Right, constraint(Constraint)), spanning(Left, Right, Form),
    constrains(Right, Form, Constraint).

% So far the left's constraints have not counted. They clear a suspicion or a doubt if a few values
% stand in for all that they leave, and the right refuses none of those on that ground.
cleared(Left, Right, Form, Why) :-
    stood_in_for(Left, Right, Form, Why), not escapes(Left, Right, Form, Why).
mismatch(subtype, Left, Right, Why) :-
    suspected(Left, Right, Form, Why), unanswered(Left, Right),
    not cleared(Left, Right, Form, Why).
doubt(subtype, Left, Right, Why) :-
    doubted_form(Left, Right, Form, Why), unanswered(Left, Right),
    not cleared(Left, Right, Form, Why).
descends(subtype, Left, Right, Step, Given, Wanted) :-
    inner_pair_of(Left, Right, Form, Step, Given, Wanted), unanswered(Left, Right),
    not cleared(Left, Right, Form, below(Step)).

% Stand-ins are made outside clingo, where they might clear something.
hedged(Node, Form) :- constrains(Node, Form, _).
unexamined(Left, Right, Form, Why) :- doubted_form(Left, Right, Form, Why).
unexamined(Left, Right, Form, Why) :- suspected(Left, Right, Form, Why), hedged(Left, Form).
unexamined(Left, Right, Form, unlisted(Form)) :-
    suspected(Left, Right, Form, unlisted(Form)), bound(Left, Form, high, _).
unexamined(Left, Right, Form, below(Step)) :-
    inner_pair_of(Left, Right, Form, Step, Given, Wanted), hedged(Left, Form),
    trail(subtype, Left, Right, Step, Given, Wanted).

% Beside a user's relation, each pair is given the answer that would be printed for it.
unanswered(Left, Right) :-
    asks(subtype, Left, Right), constrained(Left), constrained(Right), Left != Right,
    not answered(Left, Right, _).
mismatch(subtype, Left, Right, counterexample) :- answered(Left, Right, no).
