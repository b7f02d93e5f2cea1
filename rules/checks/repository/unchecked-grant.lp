%! unchecked-grant (note): the files do not show whether kro's roles allow what an RGD needs.
%! why: The roles that could be read do not allow it for every instance. That is no fault if another
%!   role does, or if the roles are meant to limit what instances may do.
%! unchecked: kro's permissions
%! stage: repository
%! needs: roles
%! message grant_in_file(File): kro may need more for this RGD, unless `{File}` grants it
%! help: its role is templated, patched or selects by expressions; check what is built from it
%! message grant_in_role(Name): kro may need more for this RGD, unless the role `{Name}` grants it
%! help: that role is bound to kro, and is not in the repository
%! message grant_by_instance: instances choose the rights here, and kro may give only some
%! message grant_in_namespace: kro may manage this `{here}` only in some namespaces

finding(grant_in_file(File), value(Use, "kind")) :- grant_unsure(_, Use, file(File)).
finding(grant_in_role(Name), value(Use, "kind")) :- grant_unsure(_, Use, role(Name)).
finding(grant_by_instance, value(Use, "kind")) :- grant_unsure(_, Use, instance).
finding(grant_in_namespace, value(Use, "kind")) :- grant_unsure(_, Use, namespace).
