% The CEL type of a schema node, as kro and the API server both derive it.
% A node that is neither typed nor typeless stands for a mistake that is reported elsewhere.

int_or_string(Node) :- node_flag(Node, int_or_string).
int_or_string(Node) :- node_format(Node, "int-or-string").
typed_as(Node, Type) :- node_type(Node, Type), not int_or_string(Node).

scalar_type(boolean, bool; integer, int; number, double).
format_type("byte", bytes; "duration", duration; "date", timestamp; "date-time", timestamp).
formatted_as(Node, Type) :-
    typed_as(Node, string), node_format(Node, Format), format_type(Format, Type).

cel_type(Node, dyn)    :- int_or_string(Node).
cel_type(Node, Type)   :- typed_as(Node, Scalar), scalar_type(Scalar, Type).
cel_type(Node, Type)   :- formatted_as(Node, Type).
cel_type(Node, string) :- typed_as(Node, string), not formatted_as(Node, _).
cel_type(Node, list(Type))        :- typed_as(Node, array), items(Node, Item), cel_type(Item, Type).
cel_type(Node, map(string, Type)) :-
    typed_as(Node, object), values(Node, Value), cel_type(Value, Type).
cel_type(Node, map(string, dyn))  :- typed_as(Node, object), values(Node, Value), typeless(Value).
cel_type(Node, object(anonymous, top, Node)) :- typed_as(Node, object), not values(Node, _).
cel_type(Reference, Type) :- resolves_to(Reference, Definition), cel_type(Definition, Type).

typeless(Node) :- typed_as(Node, none).
typeless(Node) :- typed_as(Node, array), not items(Node, _).
typeless(Node) :- typed_as(Node, array), items(Node, Item), typeless(Item).

% A reserved word may be selected as it is, though the field of the type is the escaped one.
readable(Node, Name, Child) :- property(Node, Name, Child), not cel_spelling(Name, _).
readable(Node, Name, Child) :- property(Node, Name, Child), cel_keyword(Name).
readable(Node, Spelling, Child) :-
    property(Node, Name, Child), cel_spelling(Name, Spelling), Spelling != none.

% Objects are named by the path that leads to them, and only where an expression goes.
nominal(object(anonymous, top, Node)) :- cel_type(_Node, object(anonymous, top, Node)).
nominal(list(Type))        :- cel_type(_Node, list(Type)), nominal(Type).
nominal(map(string, Type)) :- cel_type(_Node, map(string, Type)), nominal(Type).

naming(Root, at(Path, item), Type)  :- naming(Root, Path, list(Type)).
naming(Root, at(Path, value), Type) :- naming(Root, Path, map(string, Type)).

named(Root, Path, Type, Type) :- naming(Root, Path, Type), not nominal(Type).
named(Root, Path, object(anonymous, top, Node), object(Root, Path, Node)) :-
    naming(Root, Path, object(anonymous, top, Node)).
named(Root, Path, list(Type), list(Named)) :-
    naming(Root, Path, list(Type)), named(Root, at(Path, item), Type, Named).
named(Root, Path, map(string, Type), map(string, Named)) :-
    naming(Root, Path, map(string, Type)), named(Root, at(Path, value), Type, Named).
