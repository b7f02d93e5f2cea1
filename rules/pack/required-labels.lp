%! required-labels (error): an object lacks a label that every object must have.
%! why: cost reports, alerts and network policies select objects by their labels.
%! parameter labels: the keys of the labels, such as `app.kubernetes.io/name`
%! message no_label(Resource, Label): `{Resource:name}` has no label `{Label}`
%! help: add it under `metadata.labels`

needs(Resource, Label) :- template(Resource, _), parameter("labels", Label).

finding(no_label(Resource, Label), Resource) :-
    needs(Resource, Label), absent(Resource, ("metadata.labels", Label)).
undecided(no_label(Resource, Label), Resource) :-
    needs(Resource, Label), undetermined(Resource, ("metadata.labels", Label)).
