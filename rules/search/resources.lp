% kro's runtime on the abstract instance: what is included, what is evaluated, and what goes wrong.
% A dependency counts as ready, and one whose own template fails holds nothing back.
#program search.

active(Resource, Rgd) :- searched_rgd(Rgd, _, _), resource(Resource, Rgd, _Id).
active_site(Site, Rgd, Resource, Role, Expr) :-
    active(Resource, Rgd), site(Site, Resource, Role, Expr), Role != ready_when, not dormant(Site).
active_site(Site, Rgd, Resource, ready_when, Expr) :-
    computes_readiness(Site), site(Site, Resource, ready_when, Expr), active(Resource, Rgd).

% A string that only copies from another object's status can do no wrong, and many are like that.
from_status(Expr) :-
    select(Expr, Operand, "status", _Mode), refers_to(Operand, resource(_Resource)).
from_status(Expr) :- from_status(Operand), select(Expr, Operand, _Field, _Mode).
dormant(Site) :-
    from_status(Expr), site(Site, _Owner, (template; status), Expr),
    not template_member(_, _, site(Site)), not identity_part(_, _, site(Site)).

% Inclusion. The entries of an `includeWhen` guard only those after them.
condition_of(Resource, Site, Expr) :- active_site(Site, _Rgd, Resource, include_when, Expr).
tested(Expr) :- condition_of(_, _, Expr).
gate(Site, Holds) :- condition_of(_, Site, Expr), truth(Expr, top, Holds).
gate(Site, Holds) :- condition_of(_, Site, Expr), evaluates(Expr, top, some(scalar(bool, Holds))).
gate(Site, false) :- condition_of(_, Site, Expr), evaluates(Expr, top, none).
gate(Site, true)  :- condition_of(_, Site, Expr), evaluates(Expr, top, some(open(_))).

stops_at(Resource, Site) :- condition_of(Resource, Site, _), not gate(Site, true).
stopped(Resource) :- stops_at(Resource, _).
stopped(Resource) :- held_back(Resource).
held_back(Resource) :- stopped(Other), depends_on(Resource, Other).
stopped_before(Site) :-
    stops_at(Resource, Earlier), condition_of(Resource, Site, _), listed_at(Site, Position),
    listed_at(Earlier, Before), Before < Position.

included(Resource) :- active(Resource, _Rgd), not stopped(Resource).
excluded(Resource) :- condition_of(Resource, Site, _), runs(Site, top), gate(Site, false).
skipped(Resource) :- excluded(Resource).
skipped(Resource) :- skipped(Other), depends_on(Resource, Other).

% Collections. An expression that uses no iterator runs even if there are no items.
dimension(Resource, Depth, Site, Expr) :-
    active_site(Site, _Rgd, Resource, for_each, Expr), listed_at(Site, Depth).
value_needed(Expr) :- dimension(_, _, _, Expr).
frame(item(Resource), top) :- dimension(Resource, 0, _, _).
dimension_walks(Resource, Depth, Handle, Extent) :-
    dimension(Resource, Depth, _, Expr), evaluates(Expr, top, container(list, Handle, Extent)).
dimension_walks(Resource, Depth, cluster, 1) :-
    dimension(Resource, Depth, _, Expr), evaluates(Expr, top, open(_Part)).

% combination(Resource, Depth, Env): a choice of items for its first dimensions.
combination(Resource, 0, top) :- dimension(Resource, 0, _, _).
would_walk(Expr, Env, items(Resource, Depth), Handle, Extent) :-
    combination(Resource, Depth, Env), dimension_walks(Resource, Depth, Handle, Extent),
    dimension(Resource, Depth, _, Expr).
next_item(Resource, Depth, at(Env, Step), Value) :-
    allowed_walk(_, Env, items(Resource, Depth), Handle, Extent, yes),
    cell(Handle, Step, Value), Step < Extent, Value != absent.
combination(Resource, Depth + 1, Env) :- next_item(Resource, Depth, Env, _).
binds(item(Resource), Env, iterator(Site), Value) :-
    next_item(Resource, Depth, Env, Value), dimension(Resource, Depth, Site, _).
nested(item(Resource), at(Env, Step), item(Resource), Env) :-
    combination(Resource, _, at(Env, Step)).
collection_item(Resource, Env) :-
    combination(Resource, Depth, Env), not dimension(Resource, Depth, _, _).
frame(item(Resource), Env) :- collection_item(Resource, Env).

runs(Site, top) :-
    condition_of(Resource, Site, _), not held_back(Resource), not stopped_before(Site).
runs(Site, top) :-
    dimension(Resource, Depth, Site, _), combination(Resource, Depth, _), included(Resource).
body_site(Site, Resource, Expr) :-
    active_site(Site, _Rgd, Resource, (template; external_ref), Expr).
per_item(Site) :-
    dimension(Resource, _, Iterator, _), body_site(Site, Resource, Expr),
    mentions(Expr, iterator(Iterator)).
runs(Site, top) :- body_site(Site, Resource, _Expr), not per_item(Site), included(Resource).
runs(Site, Env) :-
    per_item(Site), body_site(Site, Resource, _Expr), collection_item(Resource, Env),
    included(Resource).
% `readyWhen` sees the resource's own object, or each of a collection's.
ready_site(Site, Resource) :- active_site(Site, _Rgd, Resource, ready_when, _Expr).
runs(Site, Env) :- ready_site(Site, Resource), renders(Resource, Env).
frame(ready(Resource), Env) :- ready_site(_, Resource), collection_item(Resource, Env).
binds(ready(Resource), Env, each(Resource), open(part(Part, Env))) :-
    frame(ready(Resource), Env), template_root(Resource, Part).
local_name(Expr, Scope, each(Resource)) :-
    ready_site(_, Resource), refers_to(Expr, each(Resource)), identifier(Expr, Scope, _Name).
% A skipped resource is an unbound name, which leaves a status field out.
active_site(Site, Rgd, Rgd, status, Expr) :-
    searched_rgd(Rgd, _, _), site(Site, Rgd, status, Expr), not dormant(Site).
unbound_in(Site) :- site_reads(Site, _Owner, status, Resource), stopped(Resource).
runs(Site, top) :- active_site(Site, _Rgd, _Owner, status, _Expr), not unbound_in(Site).

blamed(Site, Expr, Env) :- runs(Site, Env), site(Site, _Owner, _Role, Expr), fails_in(Expr, Env).
blamed(Site, Operand, OperandEnv) :-
    blamed(Site, Expr, Env), spoils(Operand, OperandEnv, Expr, Env).
meets_error(Site, Expr, Error) :- blamed(Site, Expr, Env), raises(Expr, Env, Error).
stalls(Rgd, Site, Expr, Target, Key) :-
    meets_error(Site, Expr, missing(Target, Key)), active_site(Site, Rgd, _Owner, Role, _Expr),
    Role != status, Role != ready_when.

% What other expressions see of a resource.
global_value(resource(Resource), open(part(Part, top))) :-
    template_root(Resource, Part), not collection(Resource).
global_value(resource(Resource), open(cluster)) :-
    active(Resource, _Rgd), external(Resource, selector).

read_collection(Resource, Part) :-
    template_root(Resource, Part), dimension(Resource, 0, _, _),
    refers_to(_, resource(Resource)).
item_position(Resource, 0, top, 0) :- read_collection(Resource, _).
item_position(Resource, Depth + 1, at(Env, Step), Position * Extent + Step) :-
    item_position(Resource, Depth, Env, Position), dimension_walks(Resource, Depth, _, Extent),
    combination(Resource, Depth + 1, at(Env, Step)), Step < Extent, Position * Extent < 128.
item_at(Resource, Env, Position) :-
    item_position(Resource, Depth, Env, Position), not dimension(Resource, Depth, _, _).
items_span(Resource, 0, 1) :- read_collection(Resource, _).
items_span(Resource, Depth + 1, Span * Extent) :-
    items_span(Resource, Depth, Span), dimension_walks(Resource, Depth, Handle, Extent),
    Handle != cluster, Span * Extent <= 128.
collection_span(Resource, Span) :-
    items_span(Resource, Depth, Span), not dimension(Resource, Depth, _, _).
global_value(resource(Resource), container(list, objects(Resource), Span)) :-
    collection_span(Resource, Span).
global_value(resource(Resource), open(cluster)) :-
    read_collection(Resource, _), not collection_span(Resource, _).
counted(objects(Resource), 0, 0) :- read_collection(Resource, _).
cell(objects(Resource), Position, open(part(Part, Env))) :-
    read_collection(Resource, Part), item_at(Resource, Env, Position).
cell(objects(Resource), Position, absent) :-
    collection_span(Resource, Span), Position = 0..Span - 1,
    not item_at(Resource, _, Position).

reads_template(Expr, Env, Mode, Key, What, Item) :-
    looks_into(Expr, Env, Mode, open(part(Part, Item)), Key), template_member(Part, Key, What).
gets(Expr, Env, Mode, unknown) :-
    looks_into(Expr, Env, Mode, open(part(Part, _Item)), Key), not template_member(Part, Key, _).
gets(Expr, Env, Mode, found(open(part(Part, Item)))) :-
    reads_template(Expr, Env, Mode, _, part(Part), Item).
gets(Expr, Env, Mode, found(Value)) :- reads_template(Expr, Env, Mode, _, value(Value), _).
gets(Expr, Env, Mode, missing(Kind, Key)) :- reads_template(Expr, Env, Mode, Key, missing(Kind), _).
gets(Expr, Env, Mode, found(Value)) :-
    looks_into(Expr, Env, Mode, open(part(Part, _Item)), Key),
    template_member(Part, Key, instance_namespace(Rgd)), instance_namespace(Rgd, Input),
    input_value(Input, Value), Value != absent.

site_read(Site, Expr) :- template_member(_, _, site(Site)), site(Site, _Owner, _Role, Expr).
value_needed(Expr) :- site_read(_, Expr).
site_gives(Site, Item, Value) :- site_read(Site, Expr), evaluates(Expr, Item, Value).
site_gives(Site, Item, Value) :- site_gives(Site, Item, some(Value)).
observed(Site, Item, scalar(Type, X)) :- site_gives(Site, Item, scalar(Type, X)), Type != omit.
observed(Site, Item, open(Part)) :- site_gives(Site, Item, open(Part)).
observed(Site, Item, container(list, Handle, Extent)) :-
    site_gives(Site, Item, container(list, Handle, Extent)).
% The cluster may add to a mapping, or fill in what is left out.
observed(Site, Item, open(cluster)) :-
    site_gives(Site, Item, (none; scalar(omit, _); container(map, _, _))).
observed(Site, Item, open(cluster)) :- site_read(Site, Expr), fails_in(Expr, Item).
gets(Expr, Env, Mode, found(Value)) :-
    reads_template(Expr, Env, Mode, _, site(Site), Item), observed(Site, Item, Value),
    not drops_zero(Site).

% The server stores no zero in some fields.
vanishes(Site, Item) :-
    drops_zero(Site), site_gives(Site, Item, scalar(_, Zero)), Zero = (""; 0; false).
vanishes(Site, Item) :-
    drops_zero(Site), site_gives(Site, Item, container(_, Handle, Extent)),
    counted(Handle, Extent, 0).
gets(Expr, Env, Mode, found(Value)) :-
    reads_template(Expr, Env, Mode, _, site(Site), Item), observed(Site, Item, Value),
    drops_zero(Site), not vanishes(Site, Item).
gets(Expr, Env, Mode, missing(unstored, Key)) :-
    reads_template(Expr, Env, Mode, Key, site(Site), Item), vanishes(Site, Item).
