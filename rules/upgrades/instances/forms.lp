% Which resources of two RGDs give the same objects for every stored instance, by their forms.
%
% A form is a number for what an expression means, whatever the spelling: two with one form give
% one value, or both fail. `@form` numbers a term, and `@joined` a concatenation of texts.
#program forms.

% Reads of the instance. A chain is the steps taken, and a path the place that they lead to.
read_chain(Expr, instance) :- refers_to(Expr, instance(_)).
read_step(Expr, Mode, step(Chain, Name)) :-
    read_chain(Operand, Chain), select(Expr, Operand, Name, Mode).
read_chain(Expr, Step) :- read_step(Expr, plain, Step).
read_chain(Expr, maybe(Step)) :- read_step(Expr, optional, Step).
read_path(Expr, Rgd, top) :- refers_to(Expr, instance(Rgd)).
read_path(Expr, Rgd, at(Path, Name)) :-
    read_path(Operand, Rgd, Path), select(Expr, Operand, Name, _).
read_path(Expr, Rgd, at(Path, Name)) :-
    read_path(Operand, Rgd, Path), select(Expr, Operand, Spelling, _), cel_spelling(Name, Spelling).
plain_read(Expr) :- refers_to(Expr, instance(_)).
plain_read(Expr) :- plain_read(Operand), select(Expr, Operand, _, plain).

holds_reshaped(Rgd, Path) :- reshaped_path(Rgd, at(Path, _)).
holds_reshaped(Rgd, Path) :- holds_reshaped(Rgd, at(Path, _)).
within_reshaped(Expr) :- read_path(Expr, Rgd, Path), reshaped_path(Rgd, Path).
within_reshaped(Expr) :- within_reshaped(Operand), select(Expr, Operand, _Field, _Mode).
reads_otherwise(Expr) :- within_reshaped(Expr).
reads_otherwise(Expr) :-
    read_path(Expr, Rgd, Path), holds_reshaped(Rgd, Path), not select(Expr, _, _, test).
reads_fixed(Expr, Form) :-
    read_path(Expr, Rgd, Path), fixed_form(Rgd, Path, Form), select(Expr, Operand, _Field, _Mode),
    plain_read(Operand).

% selects(Expr, Form): what a selection would give if it were a plain one.
selects(Expr, Form) :- reads_fixed(Expr, Form).
selects(Expr, @form(Step)) :-
    read_step(Expr, _, Step), not reads_fixed(Expr, _), not reads_otherwise(Expr).
selects(Expr, @form(reshaped(Step))) :-
    read_step(Expr, _, Step), not reads_fixed(Expr, _), reads_otherwise(Expr).
reads_own_part(Expr, Resource, Key) :-
    refers_to(Named, resource(Resource)), not collection(Resource),
    select(Metadata, Named, "metadata", plain), select(Expr, Metadata, Name, plain),
    resource_part(Resource, Key, _), part_key(Name, Key).
part_key("name", "metadata.name"; "namespace", "metadata.namespace").
selects(Expr, Form) :- reads_own_part(Expr, Resource, Key), part_form(Resource, Key, Form).
selects(Expr, @form(member(Form, Name))) :-
    expr_form(Operand, Form), select(Expr, Operand, Name, _), not read_step(Expr, _, _),
    not reads_own_part(Expr, _, _).

expr_form(Expr, Form) :- selects(Expr, Form), select(Expr, _, _, plain).
expr_form(Expr, @form(optional(Form))) :- selects(Expr, Form), select(Expr, _, _, optional).
expr_form(Expr, @form(present(Form))) :-
    selects(Expr, Form), select(Expr, _, _, test), not reads_fixed(Expr, _).
lacks_field(Expr) :- reads_fixed(Expr, Form), named_form(absent, Form).
expr_form(Expr, Form) :- select(Expr, _, _, test), lacks_field(Expr), named_form(false, Form).
expr_form(Expr, Form) :-
    select(Expr, _, _, test), reads_fixed(Expr, _), not lacks_field(Expr), named_form(true, Form).

% Names stand for what they are bound to.
expr_form(Expr, Form) :- constant_form(Expr, Form).
expr_form(Expr, @form(instance)) :- refers_to(Expr, instance(_)), not reads_otherwise(Expr).
expr_form(Expr, @form(reshaped(instance))) :- refers_to(Expr, instance(_)), reads_otherwise(Expr).
expr_form(Expr, Form) :- refers_to(Expr, resource(Resource)), identity_form(Resource, Form).
expr_form(Expr, @form(item(Key))) :-
    refers_to(Expr, iterator(Site)), resource_part(_, Key, site(Site)).
macro_depth(Macro, 0) :- macro_scope(Macro, Scope), not macro_scope(Scope, _).
macro_depth(Macro, Depth + 1) :- macro_scope(Macro, Scope), macro_depth(Scope, Depth).
expr_form(Expr, @form(variable(Depth, Position))) :-
    refers_to(Expr, variable(Macro, Position)), macro_depth(Macro, Depth).

% `a.?f.orValue(b)` and `has(a.f) ? a.f : b`.
falls_back(Expr, Read, Fallback) :-
    call(Expr, "orValue", _, _), operand(Expr, 0, Read), select(Read, _, _, optional),
    operand(Expr, 1, Fallback).
falls_back(Expr, Read, Fallback) :-
    call(Expr, "_?_:_", _, _), operand(Expr, 0, Test), select(Test, Holder, Name, test),
    operand(Expr, 1, Read), select(Read, Holder, Name, plain), operand(Expr, 2, Fallback).
expr_form(Expr, Form) :-
    falls_back(Expr, Read, Fallback), lacks_field(Read), expr_form(Fallback, Form).
expr_form(Expr, Form) :- falls_back(Expr, Read, _), reads_fixed(Read, Form), not lacks_field(Read).
expr_form(Expr, @form(or_else(Value, Other))) :-
    falls_back(Expr, Read, Fallback), not reads_fixed(Read, _), selects(Read, Value),
    expr_form(Fallback, Other).

% Texts, whether joined by `+` or written side by side.
concatenates(Expr) :- call(Expr, "_+_", _, _), has_type(Expr, string).
operand_form(Expr, Position, Form) :- expr_form(Operand, Form), operand(Expr, Position, Operand).
expr_form(Expr, @joined(Left, Right)) :-
    concatenates(Expr), operand_form(Expr, 0, Left), operand_form(Expr, 1, Right).
text_form(Expr, 0, Form) :- text_before(Expr, 0, Form).
text_form(Expr, Position + 1, @joined(@joined(Earlier, Form), Text)) :-
    text_form(Expr, Position, Earlier), operand_form(Expr, Position, Form),
    text_before(Expr, Position + 1, Text).
expr_form(Expr, Form) :- aggregate(Expr, interpolation, Size), text_form(Expr, Size, Form).
spells(Expr) :- call(Expr, "string", global, 1).
expr_form(Expr, @spelt(Form)) :- spells(Expr), operand_form(Expr, 0, Form).

% A ternary whose condition is a constant is one of its branches.
chooses(Expr) :- call(Expr, "_?_:_", _, _), not falls_back(Expr, _, _).
taken_when(true, 1; false, 2).
expr_form(Expr, Form) :-
    chooses(Expr), operand_form(Expr, 0, Condition), named_form(Holds, Condition),
    taken_when(Holds, Position), operand_form(Expr, Position, Form).
partial_form(Expr, 1, 3, @form(choice(Condition))) :-
    chooses(Expr), operand_form(Expr, 0, Condition), not named_form(_, Condition).

% Anything else is its function and its operands.
partial_form(Expr, 0, Arity, @form(call(Function, Style))) :-
    call(Expr, Function, Style, Arity), not chooses(Expr), not falls_back(Expr, _, _),
    not concatenates(Expr), not spells(Expr).
partial_form(Expr, 0, Size, @form(Kind)) :- aggregate(Expr, Kind, Size), Kind != interpolation.
partial_form(Expr, Position + 1, Arity, @form((Earlier, Form))) :-
    partial_form(Expr, Position, Arity, Earlier), operand_form(Expr, Position, Form).
expr_form(Expr, Form) :- partial_form(Expr, Arity, Arity, Form).

% Resources.
part_expr(Resource, Key, Expr) :-
    resource_part(Resource, Key, site(Site)), site(Site, _Owner, _Role, Expr).
part_form(Resource, Key, Form) :- part_expr(Resource, Key, Expr), expr_form(Expr, Form).
part_form(Resource, Key, Form) :- resource_part(Resource, Key, form(Form)).
part_form(Resource, Key, @form(step(step(instance, "metadata"), "namespace"))) :-
    resource_part(Resource, Key, own_namespace).
name_so_far(Resource, 0, @form(object)) :- resource(Resource, _Rgd, _Id).
name_so_far(Resource, Position + 1, @form((Earlier, Key, Form))) :-
    name_so_far(Resource, Position, Earlier), naming_part(Resource, Position, Key),
    part_form(Resource, Key, Form).
identity_form(Resource, Form) :-
    name_so_far(Resource, Position, Form), not naming_part(Resource, Position, _).

% The order of its own conditions counts, since one may guard the next.
gate_so_far(Resource, 0, open) :- resource(Resource, _Rgd, _Id).
gate_step(Resource, Position + 1, Earlier, Form) :-
    gate_so_far(Resource, Position, Earlier), nth_condition(Resource, Position, Site),
    site(Site, _Owner, _Role, Expr), expr_form(Expr, Form).
gate_so_far(Resource, Next, Earlier) :-
    gate_step(Resource, Next, Earlier, Form), named_form(true, Form).
gate_so_far(Resource, Next, @form((Earlier, Form))) :-
    gate_step(Resource, Next, Earlier, Form), not named_form(true, Form).
own_gate(Resource, Form) :-
    gate_so_far(Resource, Position, Form), not nth_condition(Resource, Position, _).
gated_by(Resource, Form) :- own_gate(Resource, Form).
gated_by(Resource, unknown(Resource)) :- resource(Resource, _Rgd, _Id), not own_gate(Resource, _).
gated_by(Resource, Form) :- gated_by(Other, Form), depends_on(Resource, Other).

facing(Old, New) :-
    upgrade_pair(Before, After), resource(Old, Before, _Id), resource(New, After, _OtherId),
    resource_kind(Old, _ApiVersion, Kind), resource_kind(New, _OtherApiVersion, Kind).
counterparts(Old, New) :- facing(Old, New), identity_form(Old, Form), identity_form(New, Form).
counterparts(Old, New) :- facing(Old, New), resource(Old, _Rgd, Id), resource(New, _OtherRgd, Id).

same_part(Old, New, Key) :-
    counterparts(Old, New), part_form(Old, Key, Form), part_form(New, Key, Form).
other_part(Old, New, Key) :-
    counterparts(Old, New), resource_part(Old, Key, _), not same_part(Old, New, Key).
other_part(Old, New, Key) :-
    counterparts(Old, New), resource_part(New, Key, _), not same_part(Old, New, Key).
other_gate(Old, New) :-
    counterparts(Old, New), gated_by(Old, Form), Form != open, not gated_by(New, Form).
other_gate(Old, New) :-
    counterparts(Old, New), gated_by(New, Form), Form != open, not gated_by(Old, Form).

equal_resources(Old, New) :-
    counterparts(Old, New), not other_part(Old, New, _), not other_gate(Old, New).

% No object rests on a reference that is no longer read.
without_equal(Before, Old) :-
    upgrade_pair(Before, _), resource(Old, Before, _Id), not equal_resources(Old, _),
    not external(Old, _).
without_equal(Before, New) :-
    upgrade_pair(Before, After), resource(New, After, _Id), not equal_resources(_, New).

whole_read(Expr) :- site(_, _, _, Expr).
whole_read(Expr) :- operand(_, _, Expr).
reads_reshaped(Before) :-
    upgrade_pair(Before, After), read_path(Expr, After, _), reads_otherwise(Expr), whole_read(Expr),
    not reads_fixed(Expr, _).
