% What becomes of the values that expressions give: kro converts them, and the API server checks
% them.
#program search.

% A value of a plain type is sure to suit a place that asks for no more than its type.
plainly_typed(Site) :-
    site_target(Site, _Target, typed), site(Site, _Owner, _Role, Expr),
    has_type(Expr, (string; int; bool)).
checked(Site, Target, Expr) :-
    site_target(Site, Target, _Demands), not plainly_typed(Site), site(Site, _Owner, _Role, Expr).
value_needed(Expr) :- checked(_Site, _Target, Expr).

writes(Site, Target, Value) :-
    checked(Site, Target, Expr), runs(Site, Env), evaluates(Expr, Env, Value).
writes(Site, Target, Value) :- writes(Site, Target, some(Value)).
writes(Site, Target, scalar(null, null)) :- writes(Site, Target, none).
writes_cell(Site, Target, Kind, Handle, Position, Value) :-
    writes(Site, Target, container(Kind, Handle, Extent)), cell(Handle, Position, Value),
    Position < Extent, Value != absent.
writes_under(Site, Target, none, Value) :- writes_cell(Site, Target, list, _, _, Value).
writes_under(Site, Target, Key, Value) :-
    writes_cell(Site, Target, map, Handle, Position, Value), cell_key(Handle, Position, Key),
    Key != open(cluster).
writes(Site, @below(Target, Key), Value) :- writes_under(Site, Target, Key, Value).

has_json_form(string; int; bool; null; double; duration; timestamp; omit; uint; bytes).
no_json_form(Site) :- writes(Site, _Target, scalar((opaque; nonfinite), _X)).
% A list of the instance holds the items that are added to it against its own schema, which no
% map literal meets.
no_json_form(Site) :-
    writes(Site, _, container(list, built(Expr, Env), _)),
    appends(Expr, Env, list, items(List), _, Added, Extent), input_cell(items(List), 0, Item),
    input(Item, _Rgd, _Field, container(map, _Handle, _Extent), _Grade),
    cell(Added, Position, container(map, built(_, _), _)), Position < Extent.
no_json_form(Site) :- writes_under(Site, _, scalar(Type, _), _), Type != string.
% What a release keeps as Go's own value, a template can take and a status cannot.
stays_native(uint; bytes) :- enabled(native_results).
stays_native(duration; timestamp) :- enabled(native_times).
may_be_untaken(uint; bytes; duration; timestamp).
writes_rare(Site, Type) :- may_be_untaken(Type), writes(Site, _Target, scalar(Type, _X)).
no_json_form(Site) :-
    writes_rare(Site, Type), stays_native(Type), site(Site, _Owner, status, _Expr).
no_json_form(Site) :- writes_rare(Site, bytes), not stays_native(bytes).
no_json_form(Site) :- writes(Site, _Target, scalar(uint, X)), yes = @unconverted(scalar(uint, X)).
% Of what the cluster supplies only the type is known, such as the bytes of a Secret's data.
type_within(Type, Type) :- checked(_Site, _Target, Expr), has_type(Expr, Type).
type_within(Whole, Type) :- type_within(Whole, (optional(Type); list(Type))).
writes_rare(Site, Type) :-
    may_be_untaken(Type), type_within(Whole, Type), has_type(Expr, Whole),
    checked(Site, _Target, Expr), not as_stored(Expr), writes(Site, _Inner, open(_Part)).

% breaks(Site, Target, Keyword): the value breaks this keyword of the target.
writes_scalar(Site, Target, scalar(Type, X)) :-
    writes(Site, Target, scalar(Type, X)), has_json_form(Type).
writes_size(Site, Target, Kind, Size) :-
    writes(Site, Target, container(Kind, Handle, Extent)), counted(Handle, Extent, Size).
writes_size(Site, Target, list, Size) :- writes(Site, Target, scalar(long(Size), _X)).
breaks(Site, Target, @against(Target, Value)) :- writes_scalar(Site, Target, Value).
breaks(Site, Target, @against_size(Target, Kind, Size)) :- writes_size(Site, Target, Kind, Size).
breaks(Site, Target, @against_key(Target, scalar(string, Key))) :-
    writes_under(Site, Target, scalar(string, Key), _).

demanded(Site, Target, Kind, Handle, @demands(Target)) :-
    writes(Site, Target, container(Kind, Handle, _Extent)).
lacks(Site, Target, Key) :-
    demanded(Site, Target, map, Handle, key(Key)), not has_key(Handle, Key),
    not has_key(Handle, open(cluster)).
breaks(Site, @below(Target, Key), "required") :- lacks(Site, Target, Key).
breaks(Site, Target, "x-kubernetes-list-type") :-
    demanded(Site, Target, list, Handle, distinct),
    writes_cell(Site, Target, list, Handle, One, scalar(Type, X)),
    writes_cell(Site, Target, list, Handle, Other, scalar(Type, X)), One < Other.

about_type("type"; "unknown-field").
about_name("name"; "label").

unrendered(Resource) :-
    blamed(Site, Expr, _Env), site(Site, Resource, Role, Expr), Role != ready_when.
unrendered(Resource) :- no_json_form(Site), site(Site, Resource, _Role, _Expr).
intends(Resource, top) :- included(Resource), not collection(Resource), not external(Resource, _).
intends(Resource, Env) :- included(Resource), collection_item(Resource, Env).
renders(Resource, Env) :- intends(Resource, Env), not unrendered(Resource).

refused(Site, Target, Keyword) :-
    breaks(Site, Target, Keyword), site(Site, Resource, _Role, _Expr), intends(Resource, _).
% kro does the same for a selector.
refused(Site, Target, Keyword) :-
    breaks(Site, Target, Keyword), site(Site, Resource, _Role, _Expr), external(Resource, selector),
    included(Resource).
joins_texts(Site, Target, Expr) :-
    breaks(Site, Target, _), checked(Site, Target, Expr), operation(Expr, "_+_", _Arity),
    has_type(Expr, string).
hopeless(Site, Target) :- joins_texts(Site, Target, Expr), yes = @never_fits(Target, Expr).
meets_flaw(Rgd, Flaw, Keyword) :-
    template_flaw(Resource, Flaw, Keyword), intends(Resource, _), active(Resource, Rgd).
