% The name and namespace of each object, where two could be one or a namespace could be empty.
#program search.

identity_expr(Resource, Part, Expr) :-
    identity_part(Resource, Part, site(Site)), site(Site, _Owner, _Role, Expr).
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
takes_name(name(Rgd, Version, Kind, Text), Resource, Env) :-
    identity_text(Resource, Env, name, Text), resource_kind(Resource, Version, Kind),
    active(Resource, Rgd).
% Namespaces matter only for a name that two objects may have.
shared_name(Name) :-
    takes_name(Name, _, _), 2 <= #count { Resource, Env : takes_name(Name, Resource, Env) }.
claims((Name, Namespace), Resource, Env) :-
    shared_name(Name), takes_name(Name, Resource, Env), object_namespace(Resource, Env, Namespace).
claimant(Object, Resource) :- claims(Object, Resource, _).
claimed_before(Object, Resource) :-
    claimant(Object, Resource), claimant(Object, Earlier), listed_at(Resource, Position),
    listed_at(Earlier, Before), Before < Position.
collides(Resource, earlier) :- claimed_before(_, Resource), not enabled(shared_identities).
collides(Resource, items) :-
    claimant(Object, Resource), 2 <= #count { Env : claims(Object, Resource, Env) }.

homeless(Resource) :-
    lacks_namespace(Resource, _), resource_schema(Resource, _, namespaced), active(Resource, Rgd),
    instance_scope(Rgd, cluster).
