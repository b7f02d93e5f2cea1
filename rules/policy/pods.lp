% Pod specs and containers, wherever they sit.
#program policy.

container_list("containers"; "initContainers"; "ephemeralContainers").
pod_key(Key) :- container_list(Key).
pod_key("spec"; "template"; "jobTemplate").
part_at(Value, Key, Child) :- pod_key(Key), entry(Value, Key, Child).
part_at(Value, Key, Child) :- pod_key(Key), below(Value, Key, Child).

% Built-in workloads have theirs at a known path, even if one expression gives it all.
workload("", "ReplicationController"; "batch", "Job").
workload("apps", ("Deployment"; "StatefulSet"; "DaemonSet"; "ReplicaSet")).
built_in_kind(Resource, Group, Kind) :- template(Resource, Kind), api_group(Resource, Group).
workload_at(Resource, Resource) :- built_in_kind(Resource, Group, Kind), workload(Group, Kind).
workload_at(Resource, Job) :-
    built_in_kind(Resource, "batch", "CronJob"), part_at(Resource, "spec", Spec),
    part_at(Spec, "jobTemplate", Job).
pod_at(Resource, Resource) :- built_in_kind(Resource, "", "Pod").
pod_at(Resource, Pod) :-
    built_in_kind(Resource, "", "PodTemplate"), part_at(Resource, "template", Pod).
pod_at(Resource, Pod) :-
    workload_at(Resource, Workload), part_at(Workload, "spec", Spec),
    part_at(Spec, "template", Pod).
pod_spec(Resource, Spec) :- pod_at(Resource, Pod), part_at(Pod, "spec", Spec).

% What a nested RGD makes of its own `containers` is for that RGD's templates to show.
pod_spec(Resource, Spec) :-
    entry(Spec, "containers", List), entry(List, (0; any), Item), may_hold_parts(Item),
    value(Spec, Resource),
    template(Resource, _), not instance_of(Resource, _), not pod_at(Resource, _).

% Where a custom resource takes a value of unknown shape, any part of it may be a pod spec, and any
% part of that a container. Nothing is exact there, so what a policy finds in it is undecided.
within_room(Resource, Node) :-
    room_for_pods(Node), written(Node, Resource, _), template(Resource, _),
    not instance_of(Resource, _).
within_room(Resource, Child) :- within_room(Resource, Value), entry(Value, _, Child).
% What the cluster adds to a copy of another template is not the RGD's doing.
has_unknown_part(Value) :- has_form(inner(Value), inside(X)), X != cluster, X != mistake.
has_unknown_part(Value) :-
    has_form(Value, inside(cluster)), takes_form(Value, mark(read(Other, _))), external(Other, _).
unknown_pod(Resource, inner(Value)) :-
    within_room(Resource, Value), entry(inner(Value), any, inner(Value)), has_unknown_part(Value).
pod_spec(Resource, Spec) :- unknown_pod(Resource, Spec).
container_in(Spec, Key, Spec) :- unknown_pod(_, Spec), container_list(Key).
starts_route(Spec, Route) :- unknown_pod(_, Spec), route_from(Route, _).
looked_at(Spec) :- unknown_pod(_, Spec).

container_in(Spec, Key, Container) :-
    pod_spec(_, Spec), container_list(Key), part_at(Spec, Key, List), entry(List, _, Container).
container(Resource, Container) :- pod_spec(Resource, Spec), container_in(Spec, _, Container).

% The same ways as trails, so that each step has a place even inside a free-form value.
on_trail(Resource, way_to(workload)) :- built_in_kind(Resource, Group, Kind), workload(Group, Kind).
on_trail(Resource, way_to(schedule)) :- built_in_kind(Resource, "batch", "CronJob").
on_trail(Resource, way_to(template)) :- built_in_kind(Resource, "", "PodTemplate").
on_trail(Resource, way_to(pod))      :- built_in_kind(Resource, "", "Pod").
on_trail(Spec, pod) :- written_entry(Spec, "containers", _).
on_trail(Spec, pod) :- known_key(Spec, "containers").
trail_step(way_to(job), way_to(schedule), "spec"; way_to(workload), way_to(job), "jobTemplate").
trail_step(way_to(template), way_to(workload), "spec"; way_to(pod), way_to(template), "template").
trail_step(pod, way_to(pod), "spec"; container, way_to(container), every).
trail_step(way_to(container), pod, Key) :- container_list(Key).
