% same_reading: a value that both schemas admit is stored alike, and has one type in CEL rules.

reading_pair(Left, Right) :- asks(same_reading, Left, Right), Left != Right.

trait(Node, type(Type))     :- constrained(Node), node_type(Node, Type).
trait(Node, format(Format)) :- constrained(Node), node_format(Node, Format).
trait(Node, Flag)           :- constrained(Node), node_flag(Node, Flag).
trait(Node, map)            :- constrained(Node), values(Node, _).
trait(Node, nullable)       :- nullable(Node).
trait(Node, unique)         :- unique_items(Node).
trait(Node, key(Name))      :- list_key(Node, Name).
trait(Node, fills(Name, Text))  :- property(Node, Name, Child), node_default(Child, Text).
trait(Node, fills(item, Text))  :- items(Node, Child), node_default(Child, Text).
trait(Node, fills(value, Text)) :- values(Node, Child), node_default(Child, Text).

mismatch(same_reading, Left, Right, Trait) :-
    reading_pair(Left, Right), trait(Left, Trait), not trait(Right, Trait).
mismatch(same_reading, Left, Right, Trait) :-
    reading_pair(Left, Right), trait(Right, Trait), not trait(Left, Trait).
mismatch(same_reading, Left, Right, declares(Name)) :-
    reading_pair(Left, Right), rest(Left, _), property(Right, Name, _Child),
    not property(Left, Name, _).
mismatch(same_reading, Left, Right, declares(Name)) :-
    reading_pair(Left, Right), property(Left, Name, _Child), not property(Right, Name, _).

descends(same_reading, Left, Right, Name, Given, Wanted) :-
    reading_pair(Left, Right), property(Left, Name, Given), property(Right, Name, Wanted).
descends(same_reading, Left, Right, item, Given, Wanted) :-
    reading_pair(Left, Right), items(Left, Given), items(Right, Wanted).
descends(same_reading, Left, Right, value, Given, Wanted) :-
    reading_pair(Left, Right), values(Left, Given), values(Right, Wanted).

% What stands in for an absent value is the parent's trait, so a field alone needs its own test.
other_default(Left, Right) :-
    asks((same_reading; subtype), Left, Right), node_default(Left, Text),
    not node_default(Right, Text).
other_default(Left, Right) :-
    asks((same_reading; subtype), Left, Right), node_default(Right, Text),
    not node_default(Left, Text).
