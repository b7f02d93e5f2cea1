% What a cluster may put into an object after kro has rendered it, or after the instance is admitted.
% `render` and the search for hazards both ask here.

root_of(Root, Root) :- object_root(Root, _, _, _).
root_of(Place, Root) :- place(Place, Parent, _), root_of(Parent, Root).
held_by(Place, Holder) :- root_of(Place, Root), object_root(Root, Holder, _, _).
top_field(Place, Root, Name) :- object_root(Root, _, _, _), place(Place, Root, key(Name)).
metadata_field(Place, Name) :- top_field(Metadata, _, "metadata"), place(Place, Metadata, key(Name)).

supplied(Place) :- wholly_supplied(Place).
wholly_supplied(Place) :- place(Place, Parent, _), wholly_supplied(Parent).

wholly_supplied(Root) :- object_root(Root, external, _, _).
wholly_supplied(Place) :- top_field(Place, Root, "status"), object_root(Root, template, _, _).
% A Secret's data comes from its `stringData`, or from the controller of its type.
wholly_supplied(Place) :- top_field(Place, Root, "data"), object_root(Root, template, "v1", "Secret").

% Metadata.
set_on_any_object("uid"; "resourceVersion"; "generation"; "creationTimestamp"; "managedFields"; "finalizers").
wholly_supplied(Place) :- metadata_field(Place, Name), set_on_any_object(Name).
wholly_supplied(Place) :- metadata_field(Place, ("annotations"; "ownerReferences")), held_by(Place, template).

tagging(Place) :- metadata_field(Place, ("labels"; "annotations")).
kros_key("app.kubernetes.io/managed-by").
kros_key(Name) :- key_prefix(Name, ("kro.run"; "applyset.kubernetes.io")).
supplied(Place) :- tagging(Place).
wholly_supplied(Place) :- tagging(Parent), place(Place, Parent, key(Name)), kros_key(Name).

% The API server labels a Namespace with its name, and a Job's pods and selector with the Job's.
wholly_supplied(Place) :-
    metadata_field(Labels, "labels"), place(Place, Labels, key("kubernetes.io/metadata.name")),
    root_of(Place, Root), object_root(Root, template, "v1", "Namespace").
job_key("job-name"; "controller-uid").
job_key("batch.kubernetes.io/job-name"; "batch.kubernetes.io/controller-uid").
wholly_supplied(Place) :-
    job_key(Name), place(Place, Labels, key(Name)), place(Labels, _, key("labels"; "matchLabels")),
    not tagging(Labels), root_of(Place, Root), object_root(Root, template, "batch/v1", "Job").

% Defaults and controllers fill declared fields. They add no keys to the author's maps and no items
% to lists, and nothing at all to a ConfigMap.
fillable(Root) :- object_root(Root, template, _, _), not object_root(Root, template, "v1", "ConfigMap").
fillable(Place) :- place(Place, Parent, _), fillable(Parent), not map_entry(Place), not metadata_field(Place, _).
supplied(Place) :- fillable(Place), place(Place, _, (key(_); any)).
