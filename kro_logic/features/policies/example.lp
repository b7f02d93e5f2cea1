%! NAME (error): a Deployment has no `team` label.
%! why: say here what goes wrong if this is left as it is.
%! message no_team(Resource): `{Resource:name}` has no `team` label
%! help: add one under `metadata.labels`

% Read `:-` as "if", and a comma as "and". A word in capitals is a variable.
% The rule is asked of every instance: it is enough that one leaves the label out.
finding(no_team(Resource), Resource) :-
    template(Resource, "Deployment"),
    absent(Resource, "metadata.labels.team").
