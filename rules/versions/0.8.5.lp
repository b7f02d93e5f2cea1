% The oldest release. Each later one says what it adds and drops.
% Python reads the features that have a plain name too, so each of those has a fact of its own.

adds("0.8.5", library(standard; duration_from_int; lists; strings; string_reverse; optionals)).
adds("0.8.5", library(optional_lists; base64; urls; regex; random_string; string_formatting)).
adds("0.8.5", open_objects).            % an undeclared field of a free-form object is `dyn`
adds("0.8.5", loose_marker_lists).      % a marker list may end in a space or in a key without `=`
adds("0.8.5", unchecked_defaults).      % the API server alone judges a default
adds("0.8.5", replacing_validation).    % `validation` replaces the rules before it
adds("0.8.5", empty_external_names).
adds("0.8.5", unlimited_dimensions).
adds("0.8.5", separate_interpolation).  % each `${…}` of a longer string is typed and run alone
adds("0.8.5", open_status_objects).     % an object in `status` gets no properties
adds("0.8.5", ordinary_conditions).     % `status.conditions` is a field like any other
adds("0.8.5", id("graphengine")).
adds("0.8.5", own_metadata("annotations", ("kro.run"; "internal.kro.run"))).
adds("0.8.5", own_metadata("labels", "internal.kro.run")).

% At run time.
adds("0.8.5", plain_objects).           % objects enter CEL as plain JSON, not through their schemas
adds("0.8.5", native_times).            % a duration is written in nanoseconds, a time as it is
adds("0.8.5", native_results).          % bytes and uint stay so, which only a template can take
adds("0.8.5", unlimited_collections).
adds("0.8.5", shared_identities).       % two resources may give one object, and both are applied
