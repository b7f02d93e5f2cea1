%! required-labels (error): an object lacks a label that every object must have.
%! why: cost reports, alerts and network policies select objects by their labels.
%! parameter labels: the keys of the labels, such as `app.kubernetes.io/name`
%! message no_label(Resource, Label): `{Resource:name}` has no label `{Label}`
%! help: add it under `metadata.labels`

forbid(no_label(Resource, Label), Resource, missing(("metadata.labels", Label))) :-
    template(Resource, _), parameter("labels", Label).
