% The schema of each field that templates write.

slot_node(Slot, Node) :- root_slot(Slot, Node).
slot_below(Slot, Parent, Step, Node) :- slot(Slot, Parent, Step), slot_node(Parent, Node).
slot_node(Slot, Child) :- slot_below(Slot, _Parent, Name, Node), property(Node, Name, Child).
slot_node(Slot, Item)  :- slot_below(Slot, _Parent, item, Node), items(Node, Item).
slot_node(Slot, Value) :- slot_below(Slot, _Parent, value, Node), values(Node, Value).

% kro checks no literal at or below a free-form object, nor in a reference or a CRD.
unchecked(Slot) :- reference_root(Slot).
unchecked(Slot) :-
    crd_template(Resource), resource_schema(Resource, Node, _Scope), root_slot(Slot, Node).
crd_template(Resource) :-
    resource_kind(Resource, "apiextensions.k8s.io/v1", "CustomResourceDefinition"),
    not external(Resource, _).
unchecked(Slot) :- node_flag(Node, preserves_unknown), slot_node(Slot, Node).
unchecked(Slot) :- unchecked(Parent), slot(Slot, Parent, _Step).

% The JSON types that a literal may have.
branch_type(Node, Group, object) :- branch(Node, Group, constrained).
branch_type(Node, Group, Type)   :- branch(Node, Group, Type), Type != constrained, Type != none.
stated_type(Node, (string; integer)) :- node_flag(Node, int_or_string).
stated_type(Node, Type) :- branch_type(Node, one_of, Type), not node_flag(Node, int_or_string).
stated_type(Node, Type) :-
    branch_type(Node, any_of, Type), not branch_type(Node, one_of, _),
    not node_flag(Node, int_or_string).
literal_type(Node, Type) :- stated_type(Node, Type).
literal_type(Node, Type) :- node_type(Node, Type), not stated_type(Node, _).

json_fits(Type, Type) :- Type = (object; array; string; integer; number; boolean).
json_fits(integer, number).
takes_literal(Node, Json) :- literal_type(Node, Type), json_fits(Json, Type).
takes_literal(Node, object) :- node_flag(Node, open).
takes_literal(Node, split)  :- values(Node, _).

misfit(Slot, Node, Json) :-
    holds(Slot, Json), slot_node(Slot, Node), not takes_literal(Node, Json), not unchecked(Slot).

% kro looks a target's objects up by a name made from its path, which fails below a map's key or a
% name that needs escaping.
unnamed(Slot) :- slot(Slot, _Parent, value).
unnamed(Slot) :- cel_spelling(Name, _), slot(Slot, _Parent, Name).
unnamed(Slot) :- unnamed(Parent), slot(Slot, Parent, _Step).

% What each expression of a template gives, and what its field takes.
assignment(Site, Resource, Slot, Result, Wanted) :-
    target(Site, Slot), site(Site, Resource, _Role, Expr), has_type(Expr, Result),
    slot_node(Slot, Node), cel_type(Node, Wanted), Result != Wanted.
