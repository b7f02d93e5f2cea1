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
adds("0.9.2", gated("CELOmitFunction", omit_function)).
adds("0.9.2", gated("InstanceConditionEvents", condition_events)).

drops("0.9.2", loose_marker_lists).
drops("0.9.2", unchecked_defaults).
drops("0.9.2", replacing_validation).
drops("0.9.2", empty_external_names).
drops("0.9.2", unlimited_dimensions).
drops("0.9.2", separate_interpolation).
drops("0.9.2", open_status_objects).

% At run time.
drops("0.9.2", plain_objects).
drops("0.9.2", native_times).
drops("0.9.2", unlimited_collections).
drops("0.9.2", shared_identities).

% What it notices when it compares two CRDs.
adds("0.9.2", compared(defaults; bounds)).
