% Which values a schema node admits, as a manifest gives them: before defaults are filled in.
%
% A value has one form. Numbers are stated by rank, since clingo's own end at 32 bits.

form(boolean; integer; fraction; string; array; object).
counted_form(string; array).
type_form(Form, Form) :- form(Form), Form != fraction.
type_form(number, (integer; fraction)).

% The forms that a node's type lets in.
declares_type(Node, Type) :-
    constrained(Node), node_type(Node, Type), Type != none, not node_flag(Node, int_or_string).
declares_type(Node, (integer; string)) :- constrained(Node), node_flag(Node, int_or_string).
declares_type(Node, Type) :-
    constrained(Node), node_type(Node, none), not node_flag(Node, int_or_string),
    branch(Node, one_of, Type), type_form(Type, _), not branch(Node, one_of, none).
offers(Node, Form) :- declares_type(Node, Type), type_form(Type, Form).
offers(Node, Form) :- constrained(Node), not declares_type(Node, _), form(Form).

% The range of a number, or of the length of a string or list. Both ends belong to it.
limit(Node, Form, Side, Rank) :- bound(Node, Form, Side, Rank).
limit(Node, Form, high, #sup) :- offers(Node, Form), not bound(Node, Form, high, _).
limit(Node, Form, low, #inf)  :-
    offers(Node, Form), not counted_form(Form), not bound(Node, Form, low, _).
limit(Node, Form, low, Zero)  :-
    offers(Node, Form), counted_form(Form), not bound(Node, Form, low, _), rank_of(0, Zero).
ranges(Node, Form) :-
    offers(Node, Form), limit(Node, Form, low, Low), limit(Node, Form, high, High), Low <= High.

% What lies below. `anything` takes every value, and `memberless` any without fields.
rest(Node, Child) :- constrained(Node), values(Node, Child).
rest(Node, Child) :- constrained(Node), node_flag(Node, open), memberless(Child).
rest(Node, Child) :-
    constrained(Node), node_flag(Node, preserves_unknown), anything(Child),
    not values(Node, _), not node_flag(Node, open).
element(Node, Child) :- constrained(Node), items(Node, Child), not preserved_items(Node, _).
element(Node, Child) :- preserved_items(Node, Child).
element(Node, Child) :- offers(Node, array), not items(Node, _), anything(Child).

% A default excuses a required field, and one that its own schema refuses makes any field required.
usable_default(Node) :- node_default(Node, _), not refused_default(Node).
defaulted(Node, Name) :- property(Node, Name, Child), usable_default(Child).
demands(Node, Name) :- required_field(Node, Name), not defaulted(Node, Name).
demands(Node, Name) :- property(Node, Name, Child), refused_default(Child).

% A null is kept where it is allowed. Otherwise a default replaces it, or a field is dropped.
keeps_null(Node) :- nullable(Node), not listed(Node, _).
null_refused(Node) :- nullable(Node), not keeps_null(Node).
null_refused(Node) :- refused_default(Node), not nullable(Node).
null_item(Node) :- keeps_null(Node).
null_item(Node) :- usable_default(Node), not nullable(Node).
null_item(Node) :-
    constrained(Node), not declares_type(Node, _), not listed(Node, _), not node_default(Node, _).

% Enums and booleans have few enough values to test each one.
finite(Node, Form)    :- offers(Node, Form), listed(Node, _).
finite(Node, boolean) :- offers(Node, boolean).
member(Node, Value, Form) :-
    listed(Node, Value), value_form(Value, Form), not refused_member(Node, Value).
member(Node, Value, boolean) :-
    offers(Node, boolean), not listed(Node, _),
    value_form(Value, boolean), not refused_member(Node, Value).

% The forms in which a node has some value. Bounds can exclude all, and so can requiring oneself.
takes(Node, Form) :- member(Node, _, Form).
takes(Node, Form) :- ranges(Node, Form), not finite(Node, Form), Form != array, Form != object.
takes(Node, array) :- may_be_empty(Node).
takes(Node, array) :- has_items(Node, _).
takes(Node, object) :-
    demand_count(Node, Count),
    Count <= #count { Name : demands(Node, Name), suppliable(Node, Name) }.

inhabited(Node) :- takes(Node, _).

list_range(Node, Low, High) :-
    ranges(Node, array), not finite(Node, array),
    limit(Node, array, low, Low), limit(Node, array, high, High).
may_be_empty(Node) :- list_range(Node, Zero, _), rank_of(0, Zero).
room_for(Node, Item) :-
    list_range(Node, _, High), element(Node, Item), rank_of(0, Zero), High > Zero.
has_items(Node, Item) :- room_for(Node, Item), inhabited(Item).
has_items(Node, Item) :- room_for(Node, Item), null_item(Item).
single(Node) :- list_range(Node, _, High), rank_of(1, One), High <= One.

% The ends that some value reaches. A list that can hold no item is empty, whatever its bounds.
reaches(Node, Form, Side, Rank)  :- limit(Node, Form, Side, Rank), Form != array.
reaches(Node, array, Side, Rank) :- limit(Node, array, Side, Rank), has_items(Node, _).
reaches(Node, array, (low; high), Zero) :-
    may_be_empty(Node), not has_items(Node, _), rank_of(0, Zero).

demand_count(Node, Count) :-
    offers(Node, object), not finite(Node, object), Count = #count { Name : demands(Node, Name) }.
demanded_field(Node, Name, Child) :- demands(Node, Name), property(Node, Name, Child).
demanded_field(Node, Name, Child) :-
    demands(Node, Name), not property(Node, Name, _), rest(Node, Child).
suppliable(Node, Name) :- demanded_field(Node, Name, Child), inhabited(Child).
suppliable(Node, Name) :- demanded_field(Node, Name, Child), keeps_null(Child).

% The forms that a pattern, format, rule or other unmodelled keyword bears on.
keyword_form(("pattern"; "format"), string; "multipleOf", (integer; fraction)).
keyword_form(("minProperties"; "maxProperties"; "x-kubernetes-embedded-resource"), object).
keyword_of(Node, Constraint, Keyword) :-
    constraint(Node, Constraint), constraint_keyword(Constraint, Keyword).
constrains(Node, Form, Constraint) :-
    keyword_of(Node, Constraint, Keyword), keyword_form(Keyword, Form).
constrains(Node, Form, Constraint) :-
    keyword_of(Node, Constraint, Keyword), not keyword_form(Keyword, _), form(Form).
