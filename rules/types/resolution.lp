% Custom types: what each name stands for, and which definitions contain themselves.

resolves_to(Reference, Definition) :-
    type_reference(Reference, Rgd, Name), custom_type(Rgd, Name, Definition).

underlying(Reference, Definition) :-
    resolves_to(Reference, Definition), node_type(Definition, _Type).
underlying(Reference, Node) :- resolves_to(Reference, Alias), underlying(Alias, Node).

% `Trail` is the way from a definition down to a node in its own text, fields and containers only.
inside(Definition, Definition, top) :- custom_type(_, _, Definition).
inside(Definition, Child, at(Trail, Name)) :-
    inside(Definition, Node, Trail), property(Node, Name, Child).
inside(Definition, Child, at(Trail, item))  :- inside(Definition, Node, Trail), items(Node, Child).
inside(Definition, Child, at(Trail, value)) :- inside(Definition, Node, Trail), values(Node, Child).

type_uses(User, Used) :- inside(User, Reference, _), resolves_to(Reference, Used).

link(User, Used) :- type_uses(User, Used).
recursive_use(Reference) :- resolves_to(Reference, Definition), cycle_member(_, Definition).
