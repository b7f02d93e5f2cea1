%! unreadable-schema (error): a file that was given as a schema cannot be used.
%! why: The kinds that the file defines stay unknown, so nothing that uses them can be checked.
%!   The body of a CRD is read only if an RGD uses its kind.
%! message unreadable_schema(Reason): cannot read this schema: {Reason}
%! message no_schema_in_file: this file was given as a schema, but defines no kind
%! help: give a CRD of `apiextensions.k8s.io/v1`, an OpenAPI document, or a JSON schema named
%!   `<group>/<kind>_<version>.json`
%! help: an RGD supplies its kind when it is among the checked paths
