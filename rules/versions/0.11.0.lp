% From its upgrade notes and docs, and single files of its source.
follows("0.11.0", "0.10.0").

adds("0.11.0", field(spec, "rollout"; schema, "previousVersions")).
adds("0.11.0", schema_validation).      % `schema.validation`
adds("0.11.0", marker("selectable")).
adds("0.11.0", gated("GraphRevisionPinning", pinned_revisions)).
adds("0.11.0", gated("MultiVersionSchema", several_versions)).

adds("0.11.0", editable_version).       % kro, not the API server, judges a new `schema.apiVersion`
adds("0.11.0", compared(canonical_defaults)).
