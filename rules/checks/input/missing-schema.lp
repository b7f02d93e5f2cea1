%! missing-schema (error): an RGD uses a kind whose schema is not among the inputs.
%! why: kro checks a template against its kind's schema, so without it there is no verdict. The rest
%!   of the RGD is still checked. `--ignore-missing-schemas` makes this a warning.
%! message missing_schema(ApiVersion, Kind): no schema for `{Kind}` in `{ApiVersion}`
%! label: unknown kind
%! help: pass its CRD with `--schemas PATH`, or save it from your cluster with `kro-logic schemas
%!   pull`
