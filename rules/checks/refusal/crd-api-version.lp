%! crd-api-version (error): a CRD is written for an API that the server no longer has.
%! why: Kubernetes 1.22 removed `apiextensions.k8s.io/v1beta1`. The two APIs differ in shape, so
%!   nothing else in such a CRD is checked.
%! stage: crd-file
%! message crd_api_version: the API server serves CRDs only as `apiextensions.k8s.io/v1`
%! label: not served
%! help: in `v1`, each entry of `spec.versions` has its own `schema`, and every field needs a type
%! message obsolete_crds(Count): the API server no longer serves `v1beta1`, the version of {Count}
%!   that no RGD here uses
%! severity: warning
%! label: not served
%! help: update them, or leave them out with `exclude`

finding(crd_api_version, flaw(Part, Index)) :- crd_flaw(Part, Index, api_version, _, _).
