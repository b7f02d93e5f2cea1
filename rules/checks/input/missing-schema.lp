%! missing-schema (error): an RGD uses a kind whose schema is not in its project.
%! why: kro checks a template against its kind's schema, so without it there is no verdict. The rest
%!   of the RGD is still checked. The setting `ignore-missing-schemas` makes this a warning, for
%!   the kinds that it lists or for all.
%! message missing_schema(ApiVersion, Kind): no schema for `{Kind}` in `{ApiVersion}`
%! label: unknown kind
%! list run: {count} kinds have no schema
%! item: `{Kind}` in `{ApiVersion}`
%! help: run `kro-logic schemas pull --from catalog`, or without `--from` to ask your cluster
%! help: or commit the CRD, or pass it with `--schemas PATH`; a kind that is listed under
%!   `ignore-missing-schemas` is only a warning
%! message installs_own_crd(ApiVersion, Kind): no schema for `{Kind}` in `{ApiVersion}`, whose CRD
%!   this RGD itself creates
%! label: unknown when kro builds the RGD
%! help: kro needs the CRD on the cluster before it accepts the RGD, so install it apart, from a
%!   file of its own
