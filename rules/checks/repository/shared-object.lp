%! shared-object (error): two instances of one cluster render the same object.
%! why: An object belongs to the instance that applies it first, and kro fails the other. Instances
%!   are of one cluster if they are in one folder, or in one of the configuration's `clusters`.
%! stage: render
%! message object_shared(Name, Other, Object): the instances `{Other}` and `{Name}` both render
%!   `{Object}`
%! label: whichever is applied second fails
%! help: put `${schema.metadata.name}` in the object's name, or move an instance of another cluster
%!   to a folder of its own
%! message instance_repeated(Name): another instance of this kind is also named `{Name}`, and
%!   renders the same objects
%! label: applying this one replaces the other
%! help: rename one of them, or move an alternative to a folder of its own
%! message object_rendered_twice(Name, Object): the instance `{Name}` renders `{Object}` twice,
%!   through a nested instance
%! label: the second to apply it fails
