%! minimum-replicas (warning): some instance gives a Deployment or StatefulSet too few replicas.
%! why: with one replica, each restart and each drained node is an outage.
%! parameter minimum: the fewest replicas that are allowed
%! default: 2
%! message too_few(Resource, Minimum): `{Resource:name}` can have fewer than {Minimum} replicas
%! help: give the instance's field `minimum={Minimum}`
%! message unset(Resource): `{Resource:name}` starts with one replica, since it sets no number

workload(Resource) :- template(Resource, ("Deployment"; "StatefulSet")), api_group(Resource, "apps").

forbid(too_few(Resource, Minimum), Replicas, below(Minimum)) :-
    workload(Resource), value_at(Resource, "spec.replicas", Replicas), parameter("minimum", Minimum).

% An autoscaler sets the number itself.
autoscaled(Rgd) :-
    resource_kind(Scaler, _, ("HorizontalPodAutoscaler"; "ScaledObject")), resource(Scaler, Rgd, _).
forbid(unset(Resource), Resource, missing("spec.replicas")) :-
    workload(Resource), parameter("minimum", Minimum), Minimum > 1,
    resource(Resource, Rgd, _), not autoscaled(Rgd).
