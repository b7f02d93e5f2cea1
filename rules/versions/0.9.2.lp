follows("0.9.2", "0.8.5").

adds("0.9.2", library(kubernetes_lists; quantities; addresses; semver; random_int; merge; json)).
adds("0.9.2", library(hash; list_edits; omit; two_variables; bindings)).
adds("0.9.2", qualified_functions).     % `optional.of`, `strings.quote`
adds("0.9.2", binding_macros).          % `optMap`, `optFlatMap`, `sortBy`
adds("0.9.2", ids_named_like_types).
adds("0.9.2", reused_variables).        % `l.map(x, …).filter(x, …)`
adds("0.9.2", float_fields).
adds("0.9.2", marker("listType"; "listMapKey")).
adds("0.9.2", field(schema, "scope"; reference_metadata, "selector")).
adds("0.9.2", conditions_on_resources). % `includeWhen` may read resources
adds("0.9.2", one_type_for_each).       % `each` has one type in the whole RGD
adds("0.9.2", compared(defaults; bounds)). % between the old CRD and the new

drops("0.9.2", (loose_marker_lists; unchecked_defaults; replacing_validation)).
drops("0.9.2", (empty_external_names; unlimited_dimensions)).
drops("0.9.2", (separate_interpolation; open_status_objects)).
