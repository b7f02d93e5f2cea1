% What an RGD hands to one that is nested in it, for the findings in that one.
#program policy.

% handed(Given, Value): the outer RGD's value decides something of the inner one's.
handed(Given, Value) :-
    supplies(_, Given, Field), influences(Field, Value), written(Given, _, (scalar; expression)).
handed(Given, Value) :-
    supplies(_, Member, Field), influences(Field, Value), inside_of(Member, Given).
handed(Given, Value) :-
    supplies(_, Given, Field), switches(Field, Resource), value(Value, Resource),
    written(Given, _, (scalar; expression)).
handed_below(Given, Value)  :- handed(Given, Value).
handed_below(Given, Holder) :- handed_below(Given, Value), entry(Holder, _, Value).

inside_of(Member, Node)  :- instance_of(Resource, _), written(Node, Resource, _), below(Node, _, Member).
inside_of(Further, Node) :- inside_of(Member, Node), below(Member, _, Further).
