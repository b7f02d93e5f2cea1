% What SimpleSchema markers mean for a field: its own, and those that it inherits from a custom
% type.

declared_type(Node, Type) :- marker(Node, _, _), node_type(Node, Type).
declared_type(Node, Type) :-
    marker(Node, _, _), underlying(Node, Definition), node_type(Definition, Type).

% kro lists a field as required once for each reason.
requirement(Node, Position) :- marker(Node, Position, "required"), reads_as(Node, Position, true).
requirement(Node, alias)    :- resolves_to(Node, Alias), required_field(Alias).
required_field(Node) :- requirement(Node, _).
has_required(Object) :- required_field(Child), property(Object, _Key, Child).

has_default(Node) :- marker(Node, _, "default").
has_default(Node) :- resolves_to(Node, Definition), has_default(Definition).
has_default(Node) :- implied_default(Node).
implied_default(Object) :-
    has_default(Child), property(Object, _Key, Child), not has_required(Object).

% An inherited list type or key stands before all markers.
sets_list_type(Node, Position, Type) :-
    marker(Node, Position, "listType"), reads_as(Node, Position, word(Type)), list_type(Type).
sets_list_type(Node, Position, "set") :-
    marker(Node, Position, "uniqueItems"), reads_as(Node, Position, true).
sets_list_type(Node, -1, Type) :-
    resolves_to(Node, Definition), sets_list_type(Definition, _, Type).
list_type("atomic"; "set"; "map").

sets_list_key(Node, Position, Key) :-
    marker(Node, Position, "listMapKey"), reads_as(Node, Position, word(Key)).
sets_list_key(Node, -1, Key) :- resolves_to(Node, Definition), sets_list_key(Definition, _, Key).

validation_replaces :- enabled(replacing_validation).

any_type(string; integer; number; boolean; array; object).
marker_takes(("required"; "immutable"), Type, boolean) :- any_type(Type).
marker_takes(("minimum"; "maximum"), Type, number)     :- any_type(Type).
marker_takes("validation", Type, text)                 :- any_type(Type).
marker_takes("description", Type, anything)            :- any_type(Type).
marker_takes("selectable", Type, anything)             :- any_type(Type).
marker_takes("default", (string; array; object), anything).
marker_takes("default", Type, Type) :-
    Type = (integer; number; boolean), not enabled(unchecked_defaults).
marker_takes("default", Type, anything) :-
    Type = (integer; number; boolean), enabled(unchecked_defaults).
marker_takes("enum", string, members; "enum", integer, integers).
marker_takes(("minLength"; "maxLength"), string, integer; "pattern", string, pattern).
marker_takes(("minItems"; "maxItems"), array, integer; "uniqueItems", array, boolean).
marker_takes(("listType"; "listMapKey"), array, anything).
