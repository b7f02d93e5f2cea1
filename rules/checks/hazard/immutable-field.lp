%! immutable-field (warning): an edit of an instance changes what the API server will not change, or
%!   deletes a PersistentVolumeClaim or Namespace by renaming it.
%! why: The instance's own schema accepts the edit, and kro then applies the new object over the old
%!   one. An object with a new name is another object, so kro prunes the old one with all it holds.
%! stage: search
%! needs: edits
%! message edit_refused(First): an edit of `{Field}` has `{Resource}` refused by the API server:
%!   {Detail}
%! label: an instance's owner can change this
%! related also: and this
%! related cause: the field can be edited
%! help: {Outcome}
%! help: mark the field `immutable=true`, or put its value in the object's name, so that an edit
%!   replaces the object
%! guess: refuse such an edit at once
%! message edit_deletes(First): an edit of `{Field}` deletes `{Detail}`, by giving it another name
%! label: an instance's owner can change this
%! related also: and this
%! related cause: the field can be edited
%! help: {Outcome}
%! help: mark the field `immutable=true`, with a default if it is optional, or leave it out of the
%!   name
%! guess: refuse such an edit at once
#program search.

% The fields of one resource are one fault, and so are the resources that start with one field.
hazard(Rgd, edit_refused(Field), Place) :-
    edit_meets(Rgd, Question, Place, refused), first_edited(Question, refused, Field).
hazard(Rgd, edit_deletes(Field), Place) :-
    edit_meets(Rgd, Question, Place, renames), first_edited(Question, renames, Field),
    object_question(Question, _, Resource),
    resource_kind(Resource, "v1", ("PersistentVolumeClaim"; "Namespace")).
