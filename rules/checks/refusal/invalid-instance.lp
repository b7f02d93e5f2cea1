%! invalid-instance (error): the API server would refuse an instance of an RGD.
%! why: An instance must fit the CRD that kro generates from the RGD's `schema`: its field names,
%!   types, markers and validation rules, after defaults are filled in. Its name and labels follow
%!   Kubernetes' own syntax, and only the version that the RGD declares is served.
%! stage: admission
%! message invalid_instance(Problem): {Problem}
%! message unserved_version(Kind, Given, Served): `{Kind}` is served as `{Served}`, not `{Given}`
%! label: not served
