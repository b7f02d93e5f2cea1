follows("0.9.4", "0.9.3").

adds("0.9.4", library(deep_merge; json_encode)).
adds("0.9.4", backticks).
adds("0.9.4", field(schema, ("shortNames"; "categories"))).
adds("0.9.4", free_selectors).          % kro, not the API server, judges a selector

drops("0.9.4", library(duration_from_int)).
drops("0.9.4", one_type_for_each).
drops("0.9.4", own_metadata("annotations", ("kro.run"; "internal.kro.run"))).
drops("0.9.4", own_metadata("labels", "internal.kro.run")).

% At run time.
drops("0.9.4", native_results).         % bytes are an error, and a uint becomes an int
adds("0.9.4", apply_order_annotation).  % on every object that it applies
adds("0.9.4", bounded_ranges).          % `lists.range` fails below 0 and above a million
adds("0.9.4", bounded_precision).       % `format` fails above 100 digits
adds("0.9.4", bounded_offsets).         % those of `indexOf("", n)` and `lastIndexOf("", n)`
adds("0.9.4", strict_times).            % RFC 3339 to the letter, and zones within ±23:59
adds("0.9.4", unordered_nan).           % `<` with a NaN is false, and no error

adds("0.9.4", compared(names; columns)).
