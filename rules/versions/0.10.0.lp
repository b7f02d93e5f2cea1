% From its upgrade notes, its docs and its CRD, and single files of its source.
follows("0.10.0", "0.9.4").
adds("0.10.0", uncompared).             % no real build of it has been compared with

adds("0.10.0", field(schema, "plural"; crd_metadata, "validation")).
adds("0.10.0", strict_scanning).        % `${…}` must be closed, and single quotes count in it
adds("0.10.0", gated("DeletionPolicy", deletion_policies)).
adds("0.10.0", gated("GraphKind", graph_kind)).
drops("0.10.0", id("graphengine")).

adds("0.10.0", compared(enum_constraints; unknown_fields)).
adds("0.10.0", gated("ConservativeCRDComparison", conservative_comparison)).
