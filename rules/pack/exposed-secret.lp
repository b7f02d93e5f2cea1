%! exposed-secret (error): a Secret's data reaches status, a ConfigMap, an annotation or a label.
%! why: these are readable by many who may not read Secrets, and are not encrypted at rest with
%!   them. Encoding does not hide the data. A hash of it, as in a checksum annotation, is allowed.
%! message exposed(Secret, Where): the data of the Secret `{Secret:name}` reaches {Where}
%! label: it ends up here
%! related secret: this is the Secret
%! help: pass on the Secret's name, and let whoever needs the data read it

holds_secret(Value, Secret) :-
    resource_kind(Secret, "v1", "Secret"),
    flows_to(read(Secret, ("data"; "stringData")), Value).

exposure(Secret, "status", Value) :-
    holds_secret(Value, Secret), value(Value, Rgd), rgd(Rgd).
exposure(Secret, "a ConfigMap", Value) :-
    holds_secret(Value, Secret), value(Value, Resource), template(Resource, "ConfigMap").

% Any `metadata` counts, such as that of a pod template.
readable("annotations", "an annotation"; "labels", "a label").
exposure(Secret, Where, Value) :-
    holds_secret(Value, Secret), entry(Mapping, _, Value),
    entry(Metadata, Key, Mapping), readable(Key, Where), entry(_, "metadata", Metadata),
    value(Value, Resource), template(Resource, Kind), Kind != "ConfigMap".

finding(exposed(Secret, Where), Value) :- exposure(Secret, Where, Value).
related(exposed(Secret, Where), Value, secret, Secret) :- exposure(Secret, Where, Value).
