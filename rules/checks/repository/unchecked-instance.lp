%! unchecked-instance (warning): a document looks like an instance, but cannot be checked.
%! why: An instance is checked against the RGD in its project that defines its kind. Without that
%!   RGD, a mistake in the instance would pass unseen.
%! unchecked: the instance
%! stage: admission
%! message instance_without_rgd(Kind, ApiVersion): no RGD here defines `{Kind}` of `{ApiVersion}`,
%!   so this was not checked
%! help: name its RGD in the same run
%! message instance_of_several(Kind): different RGDs define `{Kind}`, so this was not checked
%! help: the nearest definition in the folder tree is used, and these are equally near
%! message instance_of_previous(ApiVersion): `{ApiVersion}` is one of its RGD's `previousVersions`,
%!   so this was not checked
%! message graph_kind: kro's alpha kind `Graph` is not checked
%! message instance_of_refused(Rgd): kro refuses the RGD `{Rgd}`, so a cluster would not know this
%!   kind
%! severity: note
%! message instance_of_unread: the RGD of this kind cannot be read, so this was not checked
%! severity: note
%! message instance_without_heading: this may be an instance, but has no `apiVersion` and no `kind`,
%!   so it was not checked
%! message instance_completed: this instance fails as it stands, and the patches that complete it
%!   were not applied
%! severity: note
%! help: check the result: `kustomize build OVERLAY | kro-logic check -`
%! message instance_of_broken(Rgd): the RGD `{Rgd}` is refused or past a limit, so this could not be
%!   checked in full
%! severity: error
%! help: check that RGD to see why
