% The groups of things that reach each other along `link`, each named by its first member.
% Only a thing with later neighbours on both sides can be first, and it looks at later things only,
% so a long cycle costs far less than its transitive closure.

may_be_first(First) :- link(First, Next), Next > First, linked_from_later(First).
linked_from_later(First) :- link(Last, First), Last > First.

onward(First, First) :- may_be_first(First).
onward(First, Next)  :- onward(First, Thing), link(Thing, Next), Next > First.
round_trip(First, Last)  :- onward(First, Last), link(Last, First), Last > First.
round_trip(First, Thing) :- round_trip(First, Next), link(Thing, Next), onward(First, Thing).
round_trip(First, First) :- link(First, First).

not_first(Thing) :- round_trip(First, Thing), Thing > First.
cycle_member(First, Thing) :- round_trip(First, Thing), not not_first(First).
link_from(First, Thing, Next) :- cycle_member(First, Thing), link(Thing, Next).
cyclic_link(Thing, Next) :- link_from(First, Thing, Next), cycle_member(First, Next).
