% The name and namespace of each object, where two could be one or a namespace could be empty.
#program instances.

% identity_part(Resource, Part, What): its `name` or `namespace` is a `site(Site)` or
% `value(Value)`.
#defined identity_part/3.
% instance_namespace(Rgd, Input): what fills an empty namespace.
#defined instance_namespace/2.

identity_expr(Resource, Part, Expr) :-
    identity_part(Resource, Part, site(Site)), site(Site, _, _, Expr).
value_needed(Expr) :- identity_expr(_, _, Expr).

spelt(Resource, Env, Part, Value) :-
    identity_part(Resource, Part, value(Value)), renders(Resource, Env).
spelt(Resource, Env, Part, Value) :-
    identity_expr(Resource, Part, Expr), renders(Resource, Env), evaluates(Expr, Env, Value).
spelt(Resource, Env, Part, Value) :- spelt(Resource, Env, Part, some(Value)).

identity_text(Resource, Env, Part, Text) :-
    spelt(Resource, Env, Part, scalar(string, Text)), Text != "".
% Whatever the cluster supplies, one expression gives one result.
identity_text(Resource, top, Part, result_of(Expr)) :-
    spelt(Resource, top, Part, open(_)), identity_expr(Resource, Part, Expr).
lacks_namespace(Resource, Env) :-
    spelt(Resource, Env, namespace, (none; scalar(string, ""); scalar(null, _); scalar(omit, _))),
    not resource_schema(Resource, _, cluster).

object_namespace(Resource, Env, "") :-
    spelt(Resource, Env, name, _), resource_schema(Resource, _, cluster).
object_namespace(Resource, Env, Text) :-
    identity_text(Resource, Env, namespace, Text), not resource_schema(Resource, _, cluster).
object_namespace(Resource, Env, Text) :-
    lacks_namespace(Resource, Env), active(Resource, Rgd), instance_namespace(Rgd, Input),
    input_value(Input, scalar(string, Text)).

% The version is part of kro's key, so one object written through two versions goes unnoticed.
claims(object(Rgd, Version, Kind, Namespace, Name), Resource, Env) :-
    identity_text(Resource, Env, name, Name), object_namespace(Resource, Env, Namespace),
    resource_kind(Resource, Version, Kind), active(Resource, Rgd).
claimant(Object, Resource) :- claims(Object, Resource, _).
claimed_before(Object, Resource) :-
    claimant(Object, Resource), claimant(Object, Earlier), Earlier < Resource.
% collides(Resource, With): with an `earlier` resource, or among its own `items`.
collides(Resource, earlier) :- claimed_before(_, Resource).
collides(Resource, items) :-
    claims(Object, Resource, Env), claims(Object, Resource, OtherEnv), Env < OtherEnv.

homeless(Resource) :-
    lacks_namespace(Resource, _), active(Resource, Rgd), instance_scope(Rgd, cluster).
