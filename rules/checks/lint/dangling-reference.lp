%! dangling-reference (warning): an object names a sibling, or one of its keys, ports or labels, and
%!   just misses it.
%! why: Neither kro nor the API server checks such names. The instance becomes `ACTIVE`, while its
%!   pods cannot start, or its Service has no endpoints. Texts are compared as they are written, so
%!   nothing is said of two that some instance could make equal.
%! needs: references
%! message misses_sibling(Kind, Name, Other, Own): no {Kind} of this RGD is named `{Name}`
%! label: `{Other:name}` is named `{Own}`
%! help: write `${{Other:name}.metadata.name}`, which also makes kro create that first
%! message misses_key(Other, Name): `{Other:name}` has no key `{Name}`
%! label: pods that need this cannot start
%! related target: its keys are set here
%! message misses_port(Other, Name): `{Other:name}` has no port `{Name}`
%! label: nothing is known to listen there
%! related target: its ports are set here
%! message misses_pods(Other, Key): this selector matches no pod of `{Other:name}`
%! label: its pods do not have this `{Key}`
%! related target: the pods are made here

% Two texts with one stem are equal for all instances or for none.
% Things are paired by their ids before texts are compared, since many RGDs have the same texts.
named_in(Rgd, Other, Kind) :-
    goes_by(Other, _Name, _Space), resource(Other, Rgd, _Id), resource_kind(Other, _Version, Kind).
points_in(Rgd, Spot, Kind) :- points_at(Spot, Resource, Kind, _), resource(Resource, Rgd, _Id).
candidate_for(Spot, Other) :- points_in(Rgd, Spot, Kind), named_in(Rgd, Other, Kind).
two_names(Spot, Other, Name, Own, Space, OwnSpace) :-
    candidate_for(Spot, Other), points_by(Spot, Name, Space), goes_by(Other, Own, OwnSpace).
named_otherwise(Spot, Other) :-
    two_names(Spot, Other, spelt(Text, Stem), spelt(Own, Stem), _Space, _OwnSpace), Own != Text.
may_hit(Spot) :- candidate_for(Spot, Other), not named_otherwise(Spot, Other).
beside(Spot, Other) :- two_names(Spot, Other, _Name, _Own, Space, Space).
beside(Spot, Other) :- candidate_for(Spot, Other), resource_schema(Other, _Node, cluster).
hits(Spot, Other) :- beside(Spot, Other), two_names(Spot, Other, Name, Name, _Space, _OwnSpace).
in_demand(Other) :- candidate_for(Spot, Other), not named_otherwise(Spot, Other).

% A name that is not a slip of a sibling's is suspect if both are made from the same field, and
% nothing else uses that sibling. An operator may well make a ConfigMap or a Secret of such a name.
has_operator(Rgd) :- of_an_operator(Resource), resource(Resource, Rgd, _Id).
may_be_made(Spot) :-
    points_at(Spot, Resource, ("ConfigMap"; "Secret"), _), resource(Resource, Rgd, _Id),
    has_operator(Rgd).
likely_meant(Spot, Other) :- resembles(Spot, Other).
likely_meant(Spot, Other) :-
    points_at(Spot, _, _, firm), named_otherwise(Spot, Other), points_by(Spot, spelt(_, Stem), _),
    Stem != "",
    not in_demand(Other), not may_be_made(Spot), not resembles(Spot, _).
meant(Spot, Other) :-
    likely_meant(Spot, Other), beside(Spot, Other), not may_hit(Spot), not left_to_operator(Spot).
finding(misses_sibling(Kind, Text, Other, Own), Spot) :-
    meant(Spot, Other), Other = #min { Each : meant(Spot, Each) }, points_at(Spot, _, Kind, _),
    points_by(Spot, spelt(Text, _), _), goes_by(Other, spelt(Own, _), _).

% Selectors.
selector_of(Resource) :- asks_label(_, Resource, _, _).
pods_beside(Resource, Workload) :-
    selector_of(Resource), resource(Resource, Rgd, _Id), resource(Workload, Rgd, _OtherId),
    makes_pods(Workload, _).
label_sought(Spot, Resource, Workload, Key, Value) :-
    asks_label(Spot, Resource, Key, Value), pods_beside(Resource, Workload).
unmet(Spot, Workload) :-
    label_sought(Spot, _Resource, Workload, Key, _Value), makes_pods(Workload, listed),
    not pod_label(Workload, Key, _), not set_on_pods(Workload, Key).
unmet(Spot, Workload) :-
    label_sought(Spot, _Resource, Workload, Key, spelt(Text, Stem)),
    pod_label(Workload, Key, spelt(Own, Stem)), Own != Text.
controllers_label("StatefulSet", ("statefulset.kubernetes.io/pod-name"; "apps.kubernetes.io/pod-index")).
controllers_label(("Job"; "CronJob"), ("job-name"; "batch.kubernetes.io/job-name")).
set_on_pods(Workload, Key) :-
    makes_pods(Workload, _), resource_kind(Workload, _ApiVersion, Kind),
    controllers_label(Kind, Key).
controllers_label("Pod", ("app.kubernetes.io/managed-by"; "kro.run/owned"; "kro.run/node-id")).
controllers_label("Pod", ("kro.run/instance-name"; "kro.run/instance-namespace"; "kro.run/instance-id")).
passes_over(Resource, Workload) :- unmet(Spot, Workload), asks_label(Spot, Resource, _, _).
may_select(Resource, Workload) :-
    pods_beside(Resource, Workload), not passes_over(Resource, Workload).
% It may be meant for pods that an operator makes, unless it has something of the workload's.
shares_label(Resource, Workload) :-
    label_sought(_Spot, Resource, Workload, Key, Value), pod_label(Workload, Key, Value).
aims_at(Resource, Workload) :- shares_label(Resource, Workload).
aims_at(Resource, Workload) :-
    pods_beside(Resource, Workload), resource(Resource, Rgd, _Id), not has_operator(Rgd),
    1 = #count { Each : pods_beside(Resource, Each) }.
aims_in(Resource, Workload, Space) :- aims_at(Resource, Workload), goes_by(Resource, _Name, Space).
missed(Resource, Workload) :-
    aims_in(Resource, Workload, Space), goes_by(Workload, _, Space), not may_select(Resource, _).
first_miss(Resource, Workload, Spot) :-
    missed(Resource, Workload), Workload = #min { Each : missed(Resource, Each) },
    Spot = #min { Each : unmet(Each, Workload), asks_label(Each, Resource, _, _) }.
finding(misses_pods(Workload, Key), Spot) :-
    first_miss(_, Workload, Spot), asks_label(Spot, _, Key, _).

% Keys and ports.
asked_of(Spot, Other) :- asks_part(Spot, Reference, _, _), hits(Reference, Other).
asked_of(Spot, Workload) :-
    asks_part(Spot, Service, _, _), may_select(Service, Workload), shares_label(Service, Workload).
part_sought(Spot, Asker, Other, What, Part) :-
    asks_part(Spot, Asker, What, Part), asked_of(Spot, Other).
may_be_met(Spot) :- part_sought(Spot, _Asker, Other, What, Part), has_part_named(Other, What, Part).
may_be_met(Spot) :-
    part_sought(Spot, _Asker, Other, What, spelt(_Text, Stem)),
    has_part_named(Other, What, spelt(_, OwnStem)), OwnStem != Stem.
may_be_met(Spot) :-
    part_sought(Spot, _Asker, Other, What, _Part), not has_part_named(Other, What, _).
% A pod may listen on a port that it does not declare, so one right number excuses the rest.
has_right_port(Service) :-
    part_sought(_Spot, Service, Workload, _What, Port), selector_of(Service),
    has_part_named(Workload, _, Port).
may_be_met(Spot) :- asks_part(Spot, Service, port, _), has_right_port(Service).
lacking(Spot, What, Text, Other) :-
    asks_part(Spot, _, What, spelt(Text, _)), asked_of(Spot, Other), not may_be_met(Spot),
    Other = #min { Each : asked_of(Spot, Each) }.
finding(misses_key(Other, Text), Spot) :- lacking(Spot, key, Text, Other).
finding(misses_port(Other, Text), Spot) :- lacking(Spot, (port; port_name), Text, Other).
candidate(misses_key(Other, Text), Spot, Own) :-
    lacking(Spot, key, Text, Other), has_part_named(Other, key, spelt(Own, _)).

related(Detail, Spot, target, Other) :-
    finding(Detail, Spot),
    Detail = (misses_key(Other, _); misses_port(Other, _); misses_pods(Other, _)).
