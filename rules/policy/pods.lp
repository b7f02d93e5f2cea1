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
