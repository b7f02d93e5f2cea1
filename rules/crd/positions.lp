% Where each part of a CustomResourceDefinition stands. See facts/crd.py for the parts.

#defined crd_part/3.
#defined crd_child/4.
#defined crd_field/3.
#defined crd_entry/4.
#defined crd_flaw/5.
#defined crd_flaw_choice/3.
#defined crd_name/3.
#defined crd_domain/3.
#defined crd_kind_length/2.
#defined crd_varies/2.
#defined crd_multiline/1.
#defined crd_uncompiled/1.

crd_has(Part, Field) :- crd_field(Part, Field, _).
crd_has(Part, Field) :- crd_child(Part, Field, _, _).

crd_type(Node, Type)           :- crd_field(Node, "type", Type).
crd_property(Node, Name, Child) :- crd_child(Node, "properties", Name, Child).
crd_items(Node, Item)          :- crd_child(Node, "items", only, Item).
crd_values(Node, Value)        :- crd_child(Node, "additionalProperties", only, Value).
crd_root(Node)                 :- crd_child(_, "openAPIV3Schema", only, Node).

crd_list_type(Node, Type) :- crd_field(Node, "x-kubernetes-list-type", Type).
crd_embedded(Node)        :- crd_field(Node, "x-kubernetes-embedded-resource", true).

% The schema's skeleton says what a value holds; the branches of junctors only constrain it.
crd_holds(Node, Child) :-
    crd_child(Node, ("properties"; "items"; "additionalProperties"), _, Child).
crd_skeleton(Node)  :- crd_root(Node).
crd_skeleton(Child) :- crd_skeleton(Node), crd_holds(Node, Child).

% An unknown field may be the misspelling of one that seems to be missing.
crd_misspelt(Part) :- crd_flaw(Part, _, unknown, _, _).
candidate(Detail, flaw(Part, Index), Choice) :-
    finding(Detail, flaw(Part, Index)), crd_flaw_choice(Part, Index, Choice).
