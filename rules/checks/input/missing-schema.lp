%! missing-schema (error): an RGD uses a kind whose schema is not in its project.
%! why: kro checks a template against its kind's schema, so without it there is no verdict. The rest
%!   of the RGD is still checked. `--ignore-missing-schemas` makes this a warning.
%! message missing_schema(ApiVersion, Kind): no schema for `{Kind}` in `{ApiVersion}`
%! label: unknown kind
%! list run: {count} kinds have no schema
%! item: `{Kind}` in `{ApiVersion}`
%! help: pass its CRD with `--schemas PATH`, or save it with `kro-logic schemas pull` from your
%!   cluster or, with `--from URL`, from a catalogue; if an RGD defines it, name that too
%! help: `--ignore-missing-schemas` makes this a warning
%! message installs_own_crd(ApiVersion, Kind): no schema for `{Kind}` in `{ApiVersion}`, whose CRD
%!   this RGD itself creates
%! label: unknown when kro builds the RGD
%! help: kro needs the CRD on the cluster before it accepts the RGD, so install it apart, from a
%!   file of its own
