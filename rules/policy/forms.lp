% The forms that each written value and each expression can take, over all instances.
%
% gives(X, Form): a form is `nothing`, or gives itself:
%   a written scalar, mapping or list, a literal, or a call    its id
%   a field of the instance                                     its id
%   stored(Node), objects(Resource)                             another resource, on the cluster
%   inside(X), key_of(Form)                                     some part of what is not known
% `null` comes with `nothing`, but also passes a selection, a fallback or a merge, as a value does.
% `mark(Source)` travels with the forms that were read from a resource.
% The recursion is positive, so that the grounder decides all of it.
#program policy.

% Templates.
gives(Node, Node)    :- written(Node, _, (scalar; mapping; list)).
gives(Node, nothing) :- written(Node, _, null).
expression(Node, Expr) :- written_site(Node, Site), site(Site, _, _, Expr).
gives(Node, Form) :- expression(Node, Expr), gives(Expr, Form).

% The instance.
gives(Field, Field)   :- field(Field, _, _).
gives(Field, nothing) :- optional_field(Field).
named_part(Field, Key, Child) :- field_entry(Field, Key, Child).
opaque(Field, Field) :- free_form(Field).
gives(inside(X), inside(X)) :- opaque(_, X).
opaque(inside(X), X) :- opaque(_, X).

% Other resources. A cycle is not followed. The cluster may add to any object; what it adds to a
% map other than the labels shows only to an expression that names the key.
in_cycle(Resource) :- cycle_member(_, Resource).
in_cycle(Resource) :- depends_on(Resource, Resource).
read_back(Resource) :- refers_to(_, (resource(Resource); each(Resource))), not in_cycle(Resource).
read_node(Node, Shape) :- read_back(Resource), written(Node, Resource, Shape).
gives(stored(Node), stored(Node)) :- read_node(Node, (mapping; list)).
gives(stored(Node), Form) :- read_node(Node, (scalar; expression; null)), gives(Node, Form).
named_part(stored(Node), Key, stored(Child)) :- read_node(Node, _), written_entry(Node, Key, Child).
opaque(stored(Node), cluster) :- read_node(Node, (mapping; list)), not stored_as(Node, written).
finds(stored(Node), Key, inside(cluster)) :- lacks_key(stored(Node), Key), read_node(Node, mapping).
gives(stored(Node), stored(Node)) :- read_node(Node, expression), stored_as(Node, extended).
merge_call(stored(Node)) :- read_node(Node, expression), stored_as(Node, extended).
merged_form(stored(Node), over, Form) :- merge_call(stored(Node)), gives(Node, Form).
merged_form(stored(Node), under, inside(cluster)) :- merge_call(stored(Node)).
% What is not known to be kept may be dropped, or get a default.
stored_otherwise(Node) :- read_node(Node, _), not stored_as(Node, _), not resource(Node, _, _).
stored_otherwise(Node) :- read_node(Node, expression), gives(Node, nothing).
stored_otherwise(Node) :- may_move(Node), read_node(Node, _).
stored_otherwise(Node) :-
    stored_as(Node, unless_empty), gives(Node, Form), listed_constant(Form, (""; 0; false)).
gives(stored(Node), (nothing; inside(cluster))) :- stored_otherwise(Node).
gives(stored(Node), nothing) :-
    stored_as(Node, unless_empty), gives(Node, Form), gives(Form, Form), not literal(Form, _).
top_level_key(Resource, Key) :-
    read_back(Resource), resource_schema(Resource, Schema, _), property(Schema, Key, _).
top_level_key(Resource, Key) :- read_back(Resource), written_entry(Resource, Key, _).
top_level_key(Resource, "status") :- read_back(Resource).
gives(objects(Resource), objects(Resource)) :- read_back(Resource), collection(Resource).
named_part(objects(Resource), any, stored(Resource)) :- read_back(Resource), collection(Resource).

% Names.
name_for(Expr, Root) :- refers_to(Expr, instance(Rgd)), instance_root(Rgd, Root).
name_for(Expr, stored(Resource)) :- refers_to(Expr, each(Resource)), read_back(Resource).
name_for(Expr, stored(Resource)) :-
    refers_to(Expr, resource(Resource)), read_back(Resource), not collection(Resource).
name_for(Expr, objects(Resource)) :-
    refers_to(Expr, resource(Resource)), read_back(Resource), collection(Resource).
name_for(Expr, iterator(Site)) :- refers_to(Expr, iterator(Site)).
name_for(Expr, variable(Macro, Position)) :- refers_to(Expr, variable(Macro, Position)).

% passes(Expr, X): it gives what X gives. passes_present: but for `nothing`.
passes(Expr, X) :- name_for(Expr, X).
takes_items(iterator(Site), Range) :- iterator(Site, _, _), site(Site, _, _, Range).

macro_range(Macro, Style, Range) :- range_style(Macro, Style), operand(Macro, 0, Range).
passes(variable(Macro, 0), Range)         :- macro_range(Macro, value, Range).
passes_present(variable(Macro, 0), Range) :- macro_range(Macro, content, Range).
takes_items(variable(Macro, 1), Range)    :- macro_range(Macro, loop(2), Range).
takes_items(variable(Macro, 0), Range) :-
    macro_range(Macro, (item; loop(1)), Range), not has_type(Range, map(_, _)).
takes_keys(variable(Macro, 0), Range) :- macro_range(Macro, loop(2), Range).
takes_keys(variable(Macro, 0), Range) :-
    macro_range(Macro, loop(1), Range), not has_type(Range, list(_)).

% Literals.
gives(Expr, Expr)    :- literal(Expr, Type), Type != null.
gives(Expr, null)    :- literal(Expr, null).
gives(X, nothing)    :- gives(X, null).
makes_container(Expr) :- aggregate(Expr, (list; map), _).
shifting(Expr) :- aggregate(Expr, list, _), operand(Expr, _, Item), call(Item, "?", _, _).
% What `omit()` stands for leaves its list or map only when the result is written.
may_be_omitted(Expr) :- call(Expr, "omit", _, _).
may_be_omitted(Expr) :- passes(Expr, Other), may_be_omitted(Other).
may_be_omitted(Expr) :- passes_present(Expr, Other), may_be_omitted(Other).
gives(Expr, null) :- call(Expr, "omit", _, _).
shifting(Expr) :- aggregate(Expr, list, _), operand(Expr, _, Item), may_be_omitted(Item).
named_part(Expr, any, Item) :- shifting(Expr), operand(Expr, _, Item).
named_part(Expr, Position, Item) :-
    aggregate(Expr, list, _), operand(Expr, Position, Item), not shifting(Expr).
map_pair(Expr, Key, Member) :-
    aggregate(Expr, map, _), operand(Expr, Position, Key), Position \ 2 = 0,
    operand(Expr, Position + 1, Member).
named_part(Expr, Text, Member) :- map_pair(Expr, Key, Member), literal_text(Key, Text).
named_part(Expr, any, Member)  :- map_pair(Expr, Key, Member), not literal_text(Key, _).

way_at(F, 1, 0, A) :- effect(F, (A,)).
way_at(F, 2, 0, A; F, 2, 1, B) :- effect(F, (A, B)).
way_at(F, 3, 0, A; F, 3, 1, B; F, 3, 2, C) :- effect(F, (A, B, C)).
way_at(F, 4, 0, A; F, 4, 1, B; F, 4, 2, C; F, 4, 3, D) :- effect(F, (A, B, C, D)).
operand_way(Expr, Position, Way, Operand) :-
    call(Expr, F, _, Arity), way_at(F, Arity, Position, Way), operand(Expr, Position, Operand).
way(Expr, Way, Operand) :- operand_way(Expr, Position, Way, Operand), not dead_branch(Expr, Position).

% Calls whose result is one of their operands, or a part of one.
constant_test(Expr, Holds) :-
    call(Expr, "_?_:_", _, _), operand(Expr, 0, Test), written_constant(Test, Holds).
dead_branch(Expr, 1) :- constant_test(Expr, false).
dead_branch(Expr, 2) :- constant_test(Expr, true).
passes(Expr, Operand)         :- way(Expr, itself, Operand).
passes_present(Expr, Operand) :- way(Expr, present, Operand).
takes_items(Expr, Operand)    :- way(Expr, member, Operand).
gives(Expr, Form) :-
    way(Expr, fallback, Last), way(Expr, present, First), gives(First, nothing), gives(Last, Form).
gives(Expr, nothing) :- macro_range(Expr, content, Range), gives(Range, nothing).
may_vanish(Expr) :- call(Expr, Function, _, _), function_trait(Function, may_be_empty).
gives(Expr, nothing) :- may_vanish(Expr).

% Selection. A plain one of what is not there is an error, and gives no form at all.
escaped_key(Expr, Key) :-
    select(Expr, Operand, Spelling, _), cel_spelling(Key, Spelling),
    not has_type(Operand, map(_, _)).
selected_key(Expr, Key) :- escaped_key(Expr, Key).
selected_key(Expr, Key) :- select(Expr, _, Key, _), not escaped_key(Expr, _).
by_key(Expr, Operand, Key) :- select(Expr, Operand, _, (plain; optional)), selected_key(Expr, Key).
by_index(Expr, Operand, Index) :- way(Expr, indexed, Operand), way(Expr, key, Index).
by_key(Expr, Operand, Key) :- by_index(Expr, Operand, Index), written_constant(Index, Key).
takes_items(Expr, Operand) :- by_index(Expr, Operand, Index), not written_constant(Index, _).
lenient(Expr) :- select(Expr, _, _, optional).
lenient(Expr) :- call(Expr, "_[?_]", _, _).
lenient(Expr) :- by_key(Expr, _, _), has_type(Expr, optional(_)).
lenient(Expr) :- lenient(Operand), by_key(Expr, Operand, _).
lenient(Expr) :- lenient(Operand), by_index(Expr, Operand, _).

selects_from(Expr, Form, Key) :- by_key(Expr, Operand, Key), gives(Operand, Form).
looks_up(Form, Key) :- selects_from(_, Form, Key).
gives(Expr, Found)   :- selects_from(Expr, Form, Key), finds(Form, Key, Found), Found != nothing.
gives(Expr, nothing) :- lenient(Expr), selects_from(Expr, Form, Key), finds(Form, Key, nothing).
gives(Expr, nothing) :- lenient(Expr), takes_items(Expr, _).

% Lists and maps made from others.
merge_call(Expr) :- way(Expr, overlay, _).
makes_container(Expr) :- merge_call(Expr).
merged_form(Expr, under, Form) :- way(Expr, (underlay; blended), Under), gives(Under, Form).
merged_form(Expr, over, Form)  :- way(Expr, overlay, Over), gives(Over, Form).
has_part(Expr, Key, X) :- merged_form(Expr, _, Form), has_part(Form, Key, X).
opaque(Expr, X)        :- merged_form(Expr, _, Form), opaque(Form, X).
gives(Expr, mark(Source)) :- merged_form(Expr, _, mark(Source)).

reuses_items(Expr, List) :- way(Expr, joined, List), way(Expr, joined, Part), has_type(Part, list(_)).
reuses_items(Expr, List) :- way(Expr, members, List), has_type(List, list(_)).
reuses_items(Expr, Body) :- way(Expr, entries, Body).
reuses_items(Expr, items_of(List)) :- way(Expr, flattened, List), has_type(List, list(list(_))).
takes_items(items_of(List), List) :- reuses_items(_, items_of(List)).
makes_container(Expr) :- reuses_items(Expr, _).
reused_form(Expr, Form) :- reuses_items(Expr, List), gives(List, Form).
has_part(Expr, any, X) :- reused_form(Expr, Form), has_part(Form, _, X).
opaque(Expr, X)        :- reused_form(Expr, Form), opaque(Form, X).
gives(Expr, mark(Source)) :- reused_form(Expr, mark(Source)).

% A call is followed only if all that it takes apart is known to be a list.
takes_unknown_apart(Expr) :- way(Expr, members, List), not has_type(List, list(_)).
adds_member(Expr, X) :- way(Expr, (element; keyed), X), not takes_unknown_apart(Expr).
named_part(Expr, any, X) :- adds_member(Expr, X).
makes_container(Expr) :- adds_member(Expr, _).

% Anything else is computed, and not looked into.
any_expression(Expr) :- site(_, _, _, Expr).
any_expression(Expr) :- subexpression(_, Expr).
computed(Expr) :-
    any_expression(Expr), not literal(Expr, _), not makes_container(Expr), not passes(Expr, _),
    not passes_present(Expr, _), not by_key(Expr, _, _), not takes_items(Expr, _),
    not may_vanish(Expr).
gives(Expr, Expr) :- makes_container(Expr).
gives(Expr, Expr) :- computed(Expr).
gives(Expr, nothing) :- computed(Expr), has_type(Expr, optional(_)).
flat_type(string; int; uint; double; bool; bytes; timestamp; duration).
flat_expression(Expr) :- has_type(Expr, Type), flat_type(Type).
opaque(Expr, Expr) :- computed(Expr), not flat_expression(Expr).
may_hold_null(Field) :- free_form(Field).
may_hold_null(Expr)  :- computed(Expr), has_type(Expr, dyn).
gives(Expr, null)    :- computed(Expr), may_hold_null(Expr).

gives(X, Form) :- passes(X, Other), gives(Other, Form).
gives(X, Form) :- passes_present(X, Other), gives(Other, Form), Form != nothing.
walks_over(X, Form) :- takes_items(X, Range), gives(Range, Form).
gives(X, Item) :-
    walks_over(X, Form), has_part(Form, _, Part), gives(Part, Item), Item != nothing.
gives(X, inside(From)) :- walks_over(X, Form), opaque(Form, From).
gives(X, null) :- walks_over(X, Form), opaque(Form, From), may_hold_null(From).
gives(X, mark(Source)) :- walks_over(X, mark(Source)).
gives(X, mark(read(Name, Key))) :-
    walks_over(X, stored(Resource)), top_level_key(Resource, Key), traced_as(Resource, Name).
gives(X, key_of(Form)) :- takes_keys(X, Range), gives(Range, Form), gives(Form, Form).
gives(key_of(Form), key_of(Form)) :- gives(_, key_of(Form)).

% finds(Form, Key, Found): what stands under a key that something looks up.
has_part(Form, Key, X) :- named_part(Form, Key, X).
finds(Form, Key, Found) :- looks_up(Form, Key), named_part(Form, Key, X), gives(X, Found).
% A key that is computed may repeat one that is written, and then replaces it.
finds(Form, Key, Found) :-
    looks_up(Form, Key), map_pair(Form, _, _), named_part(Form, any, X), gives(X, Found).
lacks_key(Form, Key) :-
    looks_up(Form, Key), gives(Form, Form), not named_part(Form, Key, _), not merge_call(Form).
finds(Form, Key, nothing)   :- lacks_key(Form, Key).
finds(Form, Key, Found)     :- lacks_key(Form, Key), has_part(Form, any, X), gives(X, Found).
finds(Form, Key, inside(X)) :- lacks_key(Form, Key), opaque(Form, X).
finds(Form, Key, null)      :- lacks_key(Form, Key), opaque(Form, X), may_hold_null(X).
finds(nothing, Key, nothing) :- looks_up(nothing, Key).
finds(mark(Source), Key, mark(Source)) :- looks_up(mark(Source), Key).
finds(stored(Resource), Key, mark(read(Name, Key))) :-
    looks_up(stored(Resource), Key), traced_as(Resource, Name).
% Marks add up along a chain of resources, so they share one name unless a rule can tell them apart.
traced_as(Resource, Resource) :- read_back(Resource), sources_asked(reads).
traced_as(Resource, Resource) :- read_back(Resource), external(Resource, _).
traced_as(Resource, untraced) :- read_back(Resource), not sources_asked(reads).

% In a merge, the first map shows where the second may lack the key.
merge_asks(Expr, Key, Form) :- looks_up(Expr, Key), merged_form(Expr, over, Form).
merge_falls_back(Expr, Key, Form) :-
    merge_asks(Expr, Key, Over), finds(Over, Key, nothing), merged_form(Expr, under, Form).
merge_asks(Expr, Key, Form) :- merge_falls_back(Expr, Key, Form).
merge_asks(Expr, Key, Form) :-
    looks_up(Expr, Key), way(Expr, blended, _), merged_form(Expr, under, Form).
looks_up(Form, Key) :- merge_asks(_, Key, Form).
finds(Expr, Key, Found)   :- merge_asks(Expr, Key, Form), finds(Form, Key, Found), Found != nothing.
finds(Expr, Key, nothing) :- merge_falls_back(Expr, Key, Form), finds(Form, Key, nothing).

% The places in a result: one for each key that its forms name, and `member(Value, any)` for all
% the others. Where the keys are not known, the paths that policies follow get places too.
takes_form(Node, Form) :- expression(Node, Expr), gives(Expr, Form).
known_key(Value, Key) :- takes_form(Value, Form), has_part(Form, Key, _), Key != any.
unlisted(Value) :- takes_form(Value, Form), has_part(Form, any, _).
unlisted(Value) :- takes_form(Value, Form), opaque(Form, _).
on_the_way(Value, Key) :- on_trail(Value, Trail), trail_step(_, Trail, Key), unlisted(Value).
keyed_member(Value, Key, member(Value, Key)) :- known_key(Value, Key).
keyed_member(Value, Key, member(Value, Key)) :- on_the_way(Value, Key), Key != every.
member_asks(Member, Form, Key) :-
    keyed_member(Value, Key, Member), takes_form(Value, Form), Form != nothing.
looks_up(Form, Key) :- member_asks(_, Form, Key).
takes_form(Member, Found) :- member_asks(Member, Form, Key), finds(Form, Key, Found).
takes_form(Member, nothing) :- takes_form(Member, null).
unkeyed_part(member(Value, any), X) :- takes_form(Value, Form), has_part(Form, any, X).
unkeyed_member(Value, member(Value, any)) :- unkeyed_part(member(Value, any), _).
unkeyed_member(Value, member(Value, any)) :- on_the_way(Value, every).
unkeyed_form(Member, Form) :- unkeyed_member(Value, Member), takes_form(Value, Form).
takes_form(Member, Form)         :- unkeyed_part(Member, X), gives(X, Form).
takes_form(Member, inside(X))    :- unkeyed_form(Member, Form), opaque(Form, X).
takes_form(Member, mark(Source)) :- unkeyed_form(Member, mark(Source)).

on_trail(Resource, resource) :- resource(Resource, _, _).
on_trail(Status, status) :- status_of(_, Status).
trail_from(Value, Key, Next) :- on_trail(Value, Trail), trail_step(Next, Trail, Key).
on_trail(Child, Next)  :- trail_from(Value, Key, Next), written_entry(Value, Key, Child).
on_trail(Child, Next)  :- trail_from(Value, every, Next), written_entry(Value, _, Child).
on_trail(Member, Next) :- trail_from(Value, Key, Next), keyed_member(Value, Key, Member).
on_trail(Member, Next) :- trail_from(Value, every, Next), unkeyed_member(Value, Member).
on_trail(member(Value, Key), Next) :- trail_from(Value, every, Next), known_key(Value, Key).

% A nested RGD's status is followed key by key.
finds(stored(Resource), "status", status_in(Resource)) :-
    looks_up(stored(Resource), "status"), instance_of(Resource, _).
finds(status_in(Resource), Key, mark(relayed(Resource, Key))) :- looks_up(status_in(Resource), Key).
