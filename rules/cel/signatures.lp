% The overloads of every CEL function, for the typing rules and for the evaluator.
%
%   signature(Library, Name, global | member, (Parameter, ...), Result)
%
% A member's receiver is its first parameter. A name's overloads stand in cel-go's order, because the
% first that matches binds the type variables. Python reads this file too: keep one fact a line.

% The libraries that the Kubernetes 1.34 API server gives a new validation rule. It admits only what
% the release before it could run, so cel-go's list extension, added in 1.34, is not among them.
% `two_variables` has no functions: it stands for the macros that take an index and an element.
provides(kubernetes, standard).
provides(kubernetes, duration_from_int).
provides(kubernetes, mixed_comparisons).
provides(kubernetes, strings).
provides(kubernetes, string_formatting).
provides(kubernetes, lists).
provides(kubernetes, optionals).
provides(kubernetes, optional_lists).
provides(kubernetes, sets).
provides(kubernetes, kubernetes_lists).
provides(kubernetes, urls).
provides(kubernetes, regex).
provides(kubernetes, quantities).
provides(kubernetes, addresses).
provides(kubernetes, formats).
provides(kubernetes, two_variables).
provides(kubernetes, semver).
provides(kubernetes, semver_normalizing).

% The first API server that admits a library, for those that 1.25 does not.
kubernetes_since((mixed_comparisons; optionals; quantities), 29).
kubernetes_since((string_formatting; sets), 30).
kubernetes_since(addresses, 31).
kubernetes_since(formats, 32).
kubernetes_since(optional_lists, 33).
kubernetes_since(two_variables, 33).
kubernetes_since(semver, 34).
kubernetes_since(semver_normalizing, 34).
kubernetes_since(lists, 35).

% CEL's standard definitions.
signature(standard, "_?_:_", global, (bool, var(a), var(a)), var(a)).
signature(standard, "_&&_", global, (bool, bool), bool).
signature(standard, "_||_", global, (bool, bool), bool).
signature(standard, "!_", global, (bool,), bool).
signature(standard, "_==_", global, (var(a), var(a)), bool).
signature(standard, "_!=_", global, (var(a), var(a)), bool).
signature(standard, "_+_", global, (bytes, bytes), bytes).
signature(standard, "_+_", global, (double, double), double).
signature(standard, "_+_", global, (duration, duration), duration).
signature(standard, "_+_", global, (duration, timestamp), timestamp).
signature(standard, "_+_", global, (timestamp, duration), timestamp).
signature(standard, "_+_", global, (int, int), int).
signature(standard, "_+_", global, (list(var(a)), list(var(a))), list(var(a))).
signature(standard, "_+_", global, (string, string), string).
signature(standard, "_+_", global, (uint, uint), uint).
signature(standard, "_/_", global, (double, double), double).
signature(standard, "_/_", global, (int, int), int).
signature(standard, "_/_", global, (uint, uint), uint).
signature(standard, "_%_", global, (int, int), int).
signature(standard, "_%_", global, (uint, uint), uint).
signature(standard, "_*_", global, (double, double), double).
signature(standard, "_*_", global, (int, int), int).
signature(standard, "_*_", global, (uint, uint), uint).
signature(standard, "-_", global, (double,), double).
signature(standard, "-_", global, (int,), int).
signature(standard, "_-_", global, (double, double), double).
signature(standard, "_-_", global, (duration, duration), duration).
signature(standard, "_-_", global, (int, int), int).
signature(standard, "_-_", global, (timestamp, duration), timestamp).
signature(standard, "_-_", global, (timestamp, timestamp), duration).
signature(standard, "_-_", global, (uint, uint), uint).
signature(standard, "_<_", global, (bool, bool), bool).
signature(standard, "_<_", global, (int, int), bool).
signature(standard, "_<_", global, (uint, uint), bool).
signature(standard, "_<_", global, (double, double), bool).
signature(standard, "_<_", global, (string, string), bool).
signature(standard, "_<_", global, (bytes, bytes), bool).
signature(standard, "_<_", global, (timestamp, timestamp), bool).
signature(standard, "_<_", global, (duration, duration), bool).
signature(standard, "_<=_", global, (bool, bool), bool).
signature(standard, "_<=_", global, (int, int), bool).
signature(standard, "_<=_", global, (uint, uint), bool).
signature(standard, "_<=_", global, (double, double), bool).
signature(standard, "_<=_", global, (string, string), bool).
signature(standard, "_<=_", global, (bytes, bytes), bool).
signature(standard, "_<=_", global, (timestamp, timestamp), bool).
signature(standard, "_<=_", global, (duration, duration), bool).
signature(standard, "_>_", global, (bool, bool), bool).
signature(standard, "_>_", global, (int, int), bool).
signature(standard, "_>_", global, (uint, uint), bool).
signature(standard, "_>_", global, (double, double), bool).
signature(standard, "_>_", global, (string, string), bool).
signature(standard, "_>_", global, (bytes, bytes), bool).
signature(standard, "_>_", global, (timestamp, timestamp), bool).
signature(standard, "_>_", global, (duration, duration), bool).
signature(standard, "_>=_", global, (bool, bool), bool).
signature(standard, "_>=_", global, (int, int), bool).
signature(standard, "_>=_", global, (uint, uint), bool).
signature(standard, "_>=_", global, (double, double), bool).
signature(standard, "_>=_", global, (string, string), bool).
signature(standard, "_>=_", global, (bytes, bytes), bool).
signature(standard, "_>=_", global, (timestamp, timestamp), bool).
signature(standard, "_>=_", global, (duration, duration), bool).
signature(standard, "_[_]", global, (list(var(a)), int), var(a)).
signature(standard, "_[_]", global, (map(var(a),var(b)), var(a)), var(b)).
signature(standard, "@in", global, (var(a), list(var(a))), bool).
signature(standard, "@in", global, (var(a), map(var(a),var(b))), bool).
signature(standard, "size", global, (bytes,), int).
signature(standard, "size", member, (bytes,), int).
signature(standard, "size", global, (list(var(a)),), int).
signature(standard, "size", member, (list(var(a)),), int).
signature(standard, "size", global, (map(var(a),var(b)),), int).
signature(standard, "size", member, (map(var(a),var(b)),), int).
signature(standard, "size", global, (string,), int).
signature(standard, "size", member, (string,), int).
signature(standard, "type", global, (var(a),), type(var(a))).
signature(standard, "bool", global, (bool,), bool).
signature(standard, "bool", global, (string,), bool).
signature(standard, "bytes", global, (bytes,), bytes).
signature(standard, "bytes", global, (string,), bytes).
signature(standard, "double", global, (double,), double).
signature(standard, "double", global, (int,), double).
signature(standard, "double", global, (string,), double).
signature(standard, "double", global, (uint,), double).
signature(standard, "duration", global, (duration,), duration).
signature(standard, "duration", global, (string,), duration).
signature(standard, "dyn", global, (var(a),), dyn).
signature(standard, "int", global, (int,), int).
signature(standard, "int", global, (double,), int).
signature(standard, "int", global, (duration,), int).
signature(standard, "int", global, (string,), int).
signature(standard, "int", global, (timestamp,), int).
signature(standard, "int", global, (uint,), int).
signature(standard, "string", global, (string,), string).
signature(standard, "string", global, (bool,), string).
signature(standard, "string", global, (bytes,), string).
signature(standard, "string", global, (double,), string).
signature(standard, "string", global, (duration,), string).
signature(standard, "string", global, (int,), string).
signature(standard, "string", global, (timestamp,), string).
signature(standard, "string", global, (uint,), string).
signature(standard, "timestamp", global, (timestamp,), timestamp).
signature(standard, "timestamp", global, (int,), timestamp).
signature(standard, "timestamp", global, (string,), timestamp).
signature(standard, "uint", global, (uint,), uint).
signature(standard, "uint", global, (double,), uint).
signature(standard, "uint", global, (int,), uint).
signature(standard, "uint", global, (string,), uint).
signature(standard, "contains", member, (string, string), bool).
signature(standard, "endsWith", member, (string, string), bool).
signature(standard, "startsWith", member, (string, string), bool).
signature(standard, "matches", global, (string, string), bool).
signature(standard, "matches", member, (string, string), bool).
signature(standard, "getFullYear", member, (timestamp,), int).
signature(standard, "getFullYear", member, (timestamp, string), int).
signature(standard, "getMonth", member, (timestamp,), int).
signature(standard, "getMonth", member, (timestamp, string), int).
signature(standard, "getDayOfYear", member, (timestamp,), int).
signature(standard, "getDayOfYear", member, (timestamp, string), int).
signature(standard, "getDayOfMonth", member, (timestamp,), int).
signature(standard, "getDayOfMonth", member, (timestamp, string), int).
signature(standard, "getDate", member, (timestamp,), int).
signature(standard, "getDate", member, (timestamp, string), int).
signature(standard, "getDayOfWeek", member, (timestamp,), int).
signature(standard, "getDayOfWeek", member, (timestamp, string), int).
signature(standard, "getHours", member, (timestamp,), int).
signature(standard, "getHours", member, (timestamp, string), int).
signature(standard, "getHours", member, (duration,), int).
signature(standard, "getMinutes", member, (timestamp,), int).
signature(standard, "getMinutes", member, (timestamp, string), int).
signature(standard, "getMinutes", member, (duration,), int).
signature(standard, "getSeconds", member, (timestamp,), int).
signature(standard, "getSeconds", member, (timestamp, string), int).
signature(standard, "getSeconds", member, (duration,), int).
signature(standard, "getMilliseconds", member, (timestamp,), int).
signature(standard, "getMilliseconds", member, (timestamp, string), int).
signature(standard, "getMilliseconds", member, (duration,), int).

% Standard in cel-go 0.27, and gone by 0.31.
signature(duration_from_int, "duration", global, (int,), duration).

% cel-go's option to order numbers of different types.
signature(mixed_comparisons, "_<_", global, (int, double), bool).
signature(mixed_comparisons, "_<_", global, (int, uint), bool).
signature(mixed_comparisons, "_<_", global, (uint, double), bool).
signature(mixed_comparisons, "_<_", global, (uint, int), bool).
signature(mixed_comparisons, "_<_", global, (double, int), bool).
signature(mixed_comparisons, "_<_", global, (double, uint), bool).
signature(mixed_comparisons, "_<=_", global, (int, double), bool).
signature(mixed_comparisons, "_<=_", global, (int, uint), bool).
signature(mixed_comparisons, "_<=_", global, (uint, double), bool).
signature(mixed_comparisons, "_<=_", global, (uint, int), bool).
signature(mixed_comparisons, "_<=_", global, (double, int), bool).
signature(mixed_comparisons, "_<=_", global, (double, uint), bool).
signature(mixed_comparisons, "_>_", global, (int, double), bool).
signature(mixed_comparisons, "_>_", global, (int, uint), bool).
signature(mixed_comparisons, "_>_", global, (uint, double), bool).
signature(mixed_comparisons, "_>_", global, (uint, int), bool).
signature(mixed_comparisons, "_>_", global, (double, int), bool).
signature(mixed_comparisons, "_>_", global, (double, uint), bool).
signature(mixed_comparisons, "_>=_", global, (int, double), bool).
signature(mixed_comparisons, "_>=_", global, (int, uint), bool).
signature(mixed_comparisons, "_>=_", global, (uint, double), bool).
signature(mixed_comparisons, "_>=_", global, (uint, int), bool).
signature(mixed_comparisons, "_>=_", global, (double, int), bool).
signature(mixed_comparisons, "_>=_", global, (double, uint), bool).

% cel-go's list extension. It also brings the macro `sortBy`.
signature(lists, "slice", member, (list(var(a)), int, int), list(var(a))).
signature(lists, "flatten", member, (list(list(var(a))),), list(var(a))).
signature(lists, "flatten", member, (list(dyn), int), list(dyn)).
signature(lists, "sort", member, (list(int),), list(int)).
signature(lists, "sort", member, (list(uint),), list(uint)).
signature(lists, "sort", member, (list(double),), list(double)).
signature(lists, "sort", member, (list(bool),), list(bool)).
signature(lists, "sort", member, (list(duration),), list(duration)).
signature(lists, "sort", member, (list(timestamp),), list(timestamp)).
signature(lists, "sort", member, (list(string),), list(string)).
signature(lists, "sort", member, (list(bytes),), list(bytes)).
signature(lists, "lists.range", global, (int,), list(int)).
signature(lists, "reverse", member, (list(var(a)),), list(var(a))).
signature(lists, "distinct", member, (list(var(a)),), list(var(a))).

% cel-go's string extension, to its version 2.
signature(strings, "charAt", member, (string, int), string).
signature(strings, "indexOf", member, (string, string), int).
signature(strings, "indexOf", member, (string, string, int), int).
signature(strings, "lastIndexOf", member, (string, string), int).
signature(strings, "lastIndexOf", member, (string, string, int), int).
signature(strings, "lowerAscii", member, (string,), string).
signature(strings, "replace", member, (string, string, string), string).
signature(strings, "replace", member, (string, string, string, int), string).
signature(strings, "split", member, (string, string), list(string)).
signature(strings, "split", member, (string, string, int), list(string)).
signature(strings, "substring", member, (string, int), string).
signature(strings, "substring", member, (string, int, int), string).
signature(strings, "trim", member, (string,), string).
signature(strings, "upperAscii", member, (string,), string).
signature(string_formatting, "format", member, (string, list(dyn)), string).
signature(string_formatting, "strings.quote", global, (string,), string).
signature(strings, "join", member, (list(string),), string).
signature(strings, "join", member, (list(string), string), string).

% What version 3 of the string extension adds.
signature(string_reverse, "reverse", member, (string,), string).

% Optional values. They also bring the macros `optMap` and `optFlatMap`.
signature(optionals, "optional.of", global, (var(a),), optional(var(a))).
signature(optionals, "optional.ofNonZeroValue", global, (var(a),), optional(var(a))).
signature(optionals, "optional.none", global, (), optional(var(a))).
signature(optionals, "value", member, (optional(var(a)),), var(a)).
signature(optionals, "hasValue", member, (optional(var(a)),), bool).
signature(optionals, "or", member, (optional(var(a)), optional(var(a))), optional(var(a))).
signature(optionals, "orValue", member, (optional(var(a)), var(a)), var(a)).
signature(optionals, "_[?_]", global, (list(var(a)), int), optional(var(a))).
signature(optionals, "_[?_]", global, (optional(list(var(a))), int), optional(var(a))).
signature(optionals, "_[?_]", global, (map(var(a),var(b)), var(a)), optional(var(b))).
signature(optionals, "_[?_]", global, (optional(map(var(a),var(b))), var(a)), optional(var(b))).
signature(optionals, "_[_]", global, (optional(list(var(a))), int), optional(var(a))).
signature(optionals, "_[_]", global, (optional(map(var(a),var(b))), var(a)), optional(var(b))).

% What version 2 of the optionals adds.
signature(optional_lists, "last", member, (list(var(a)),), optional(var(a))).
signature(optional_lists, "first", member, (list(var(a)),), optional(var(a))).
signature(optional_lists, "optional.unwrap", global, (list(optional(var(a))),), list(var(a))).
signature(optional_lists, "unwrapOpt", member, (list(optional(var(a))),), list(var(a))).

% cel-go's encoders.
signature(base64, "base64.decode", global, (string,), bytes).
signature(base64, "base64.encode", global, (bytes,), string).

% What version 1 of the encoders adds.
signature(json_encode, "json.encode", global, (dyn,), string).

% cel-go's set extension.
signature(sets, "sets.contains", global, (list(var(a)), list(var(a))), bool).
signature(sets, "sets.equivalent", global, (list(var(a)), list(var(a))), bool).
signature(sets, "sets.intersects", global, (list(var(a)), list(var(a))), bool).

% Kubernetes' list functions.
signature(kubernetes_lists, "isSorted", member, (list(int),), bool).
signature(kubernetes_lists, "isSorted", member, (list(uint),), bool).
signature(kubernetes_lists, "isSorted", member, (list(double),), bool).
signature(kubernetes_lists, "isSorted", member, (list(bool),), bool).
signature(kubernetes_lists, "isSorted", member, (list(duration),), bool).
signature(kubernetes_lists, "isSorted", member, (list(timestamp),), bool).
signature(kubernetes_lists, "isSorted", member, (list(string),), bool).
signature(kubernetes_lists, "isSorted", member, (list(bytes),), bool).
signature(kubernetes_lists, "sum", member, (list(int),), int).
signature(kubernetes_lists, "sum", member, (list(uint),), uint).
signature(kubernetes_lists, "sum", member, (list(double),), double).
signature(kubernetes_lists, "sum", member, (list(duration),), duration).
signature(kubernetes_lists, "max", member, (list(int),), int).
signature(kubernetes_lists, "max", member, (list(uint),), uint).
signature(kubernetes_lists, "max", member, (list(double),), double).
signature(kubernetes_lists, "max", member, (list(bool),), bool).
signature(kubernetes_lists, "max", member, (list(duration),), duration).
signature(kubernetes_lists, "max", member, (list(timestamp),), timestamp).
signature(kubernetes_lists, "max", member, (list(string),), string).
signature(kubernetes_lists, "max", member, (list(bytes),), bytes).
signature(kubernetes_lists, "min", member, (list(int),), int).
signature(kubernetes_lists, "min", member, (list(uint),), uint).
signature(kubernetes_lists, "min", member, (list(double),), double).
signature(kubernetes_lists, "min", member, (list(bool),), bool).
signature(kubernetes_lists, "min", member, (list(duration),), duration).
signature(kubernetes_lists, "min", member, (list(timestamp),), timestamp).
signature(kubernetes_lists, "min", member, (list(string),), string).
signature(kubernetes_lists, "min", member, (list(bytes),), bytes).
signature(kubernetes_lists, "indexOf", member, (list(var(a)), var(a)), int).
signature(kubernetes_lists, "lastIndexOf", member, (list(var(a)), var(a)), int).

% Kubernetes' URLs.
signature(urls, "url", global, (string,), object("kubernetes.URL")).
signature(urls, "isURL", global, (string,), bool).
signature(urls, "getScheme", member, (object("kubernetes.URL"),), string).
signature(urls, "getHost", member, (object("kubernetes.URL"),), string).
signature(urls, "getHostname", member, (object("kubernetes.URL"),), string).
signature(urls, "getPort", member, (object("kubernetes.URL"),), string).
signature(urls, "getEscapedPath", member, (object("kubernetes.URL"),), string).
signature(urls, "getQuery", member, (object("kubernetes.URL"),), map(string,list(string))).

% Kubernetes' pattern searches.
signature(regex, "find", member, (string, string), string).
signature(regex, "findAll", member, (string, string), list(string)).
signature(regex, "findAll", member, (string, string, int), list(string)).

% Kubernetes' quantities.
signature(quantities, "quantity", global, (string,), object("kubernetes.Quantity")).
signature(quantities, "isQuantity", global, (string,), bool).
signature(quantities, "sign", global, (object("kubernetes.Quantity"),), int).
signature(quantities, "isGreaterThan", member, (object("kubernetes.Quantity"), object("kubernetes.Quantity")), bool).
signature(quantities, "isLessThan", member, (object("kubernetes.Quantity"), object("kubernetes.Quantity")), bool).
signature(quantities, "compareTo", member, (object("kubernetes.Quantity"), object("kubernetes.Quantity")), int).
signature(quantities, "asApproximateFloat", member, (object("kubernetes.Quantity"),), double).
signature(quantities, "asInteger", member, (object("kubernetes.Quantity"),), int).
signature(quantities, "isInteger", member, (object("kubernetes.Quantity"),), bool).
signature(quantities, "add", member, (object("kubernetes.Quantity"), object("kubernetes.Quantity")), object("kubernetes.Quantity")).
signature(quantities, "add", member, (object("kubernetes.Quantity"), int), object("kubernetes.Quantity")).
signature(quantities, "sub", member, (object("kubernetes.Quantity"), object("kubernetes.Quantity")), object("kubernetes.Quantity")).
signature(quantities, "sub", member, (object("kubernetes.Quantity"), int), object("kubernetes.Quantity")).

% Kubernetes' IP addresses and CIDR ranges.
signature(addresses, "ip", global, (string,), opaque("net.IP")).
signature(addresses, "isIP", global, (string,), bool).
signature(addresses, "ip.isCanonical", global, (string,), bool).
signature(addresses, "family", member, (opaque("net.IP"),), int).
signature(addresses, "isUnspecified", member, (opaque("net.IP"),), bool).
signature(addresses, "isLoopback", member, (opaque("net.IP"),), bool).
signature(addresses, "isLinkLocalMulticast", member, (opaque("net.IP"),), bool).
signature(addresses, "isLinkLocalUnicast", member, (opaque("net.IP"),), bool).
signature(addresses, "isGlobalUnicast", member, (opaque("net.IP"),), bool).
signature(addresses, "string", global, (opaque("net.IP"),), string).
signature(addresses, "cidr", global, (string,), opaque("net.CIDR")).
signature(addresses, "isCIDR", global, (string,), bool).
signature(addresses, "containsIP", member, (opaque("net.CIDR"), string), bool).
signature(addresses, "containsIP", member, (opaque("net.CIDR"), opaque("net.IP")), bool).
signature(addresses, "containsCIDR", member, (opaque("net.CIDR"), string), bool).
signature(addresses, "containsCIDR", member, (opaque("net.CIDR"), opaque("net.CIDR")), bool).
signature(addresses, "ip", member, (opaque("net.CIDR"),), opaque("net.IP")).
signature(addresses, "masked", member, (opaque("net.CIDR"),), opaque("net.CIDR")).
signature(addresses, "prefixLength", member, (opaque("net.CIDR"),), int).
signature(addresses, "string", global, (opaque("net.CIDR"),), string).

% Kubernetes' semantic versions.
signature(semver, "semver", global, (string,), object("kubernetes.Semver")).
signature(semver, "isSemver", global, (string,), bool).
signature(semver, "isGreaterThan", member, (object("kubernetes.Semver"), object("kubernetes.Semver")), bool).
signature(semver, "isLessThan", member, (object("kubernetes.Semver"), object("kubernetes.Semver")), bool).
signature(semver, "compareTo", member, (object("kubernetes.Semver"), object("kubernetes.Semver")), int).
signature(semver, "major", member, (object("kubernetes.Semver"),), int).
signature(semver, "minor", member, (object("kubernetes.Semver"),), int).
signature(semver, "patch", member, (object("kubernetes.Semver"),), int).

% What version 1 of the semantic versions adds.
signature(semver_normalizing, "semver", global, (string, bool), object("kubernetes.Semver")).
signature(semver_normalizing, "isSemver", global, (string, bool), bool).

% Kubernetes' named string formats.
signature(formats, "format.named", global, (string,), optional(object("kubernetes.NamedFormat"))).
signature(formats, "validate", member, (object("kubernetes.NamedFormat"), string), optional(list(string))).
signature(formats, "format.dns1123Label", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.dns1123Subdomain", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.dns1035Label", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.qualifiedName", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.dns1123LabelPrefix", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.dns1123SubdomainPrefix", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.dns1035LabelPrefix", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.labelValue", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.uri", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.uuid", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.byte", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.date", global, (), object("kubernetes.NamedFormat")).
signature(formats, "format.datetime", global, (), object("kubernetes.NamedFormat")).

% kro's own libraries, from here on.
signature(random_string, "random.seededString", global, (int, string), string).
signature(random_int, "random.seededInt", global, (int, int, string), int).
signature(merge, "merge", member, (map(var(a),var(b)), map(var(a),var(b))), map(var(a),var(b))).
signature(deep_merge, "deepMerge", member, (dyn, dyn), dyn).
signature(json, "json.unmarshal", global, (string,), dyn).
signature(json, "json.marshal", global, (dyn,), string).
signature(hash, "hash.fnv64a", global, (string,), bytes).
signature(hash, "hash.sha256", global, (string,), bytes).
signature(hash, "hash.md5", global, (string,), bytes).
signature(list_edits, "lists.setAtIndex", global, (list(var(a)), int, var(a)), list(var(a))).
signature(list_edits, "lists.insertAtIndex", global, (list(var(a)), int, var(a)), list(var(a))).
signature(list_edits, "lists.removeAtIndex", global, (list(var(a)), int), list(var(a))).
signature(omit, "omit", global, (), dyn).
signature(runtime, "newCondition", member, (object("kro.run.Runtime"), map(string,string)), object("kro.run.Condition")).
signature(runtime, "condition", member, (object("kro.run.Runtime"), dyn, string), object("kro.run.Condition")).
