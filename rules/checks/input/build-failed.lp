%! build-failed (error): `helm` or `kustomize` cannot build a chart or an overlay that the
%!   configuration lists.
%! why: What it would apply is unknown, so a run that went on in silence could pass a broken RGD.
%! unreadable: the build
%! message build_failed(Name, Reason): cannot build {Name}: {Reason}
