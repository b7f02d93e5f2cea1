% A path such as `.spec.size`, followed from a node.

crd_walked(Part, Start, 0, Start) :- crd_path_start(Part, Start).
crd_walked(Part, Start, Step + 1, Child) :-
    crd_walked(Part, Start, Step, Node), crd_path_step(Part, Step, Name),
    crd_property(Node, Name, Child).
crd_walked(Part, Start, Step + 1, Value) :-
    crd_walked(Part, Start, Step, Node), crd_path_step(Part, Step, _), crd_values(Node, Value).
crd_path_end(Part, Start, Node) :- crd_walked(Part, Start, Length, Node), crd_path(Part, Length).
