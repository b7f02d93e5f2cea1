% The main branch at commit 0302e65 (2026-08-19).
follows("main", "0.9.3").

adds("main", library(deep_merge; json_encode)).
adds("main", backticks).
adds("main", field(schema, ("shortNames"; "categories"))).
adds("main", compared(names)).

drops("main", (library(duration_from_int); one_type_for_each)).
drops("main", own_metadata("annotations", ("kro.run"; "internal.kro.run"))).
drops("main", own_metadata("labels", "internal.kro.run")).
