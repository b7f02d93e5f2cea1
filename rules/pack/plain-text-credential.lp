%! plain-text-credential (warning): a field that is named like a credential is written outside a
%!   Secret.
%! why: whoever can read that object can read the credential.
%! parameter names: RE2 patterns for the fields that hold credentials
%! default: ["(?i)(password|passphrase|token|apiKey|secretKey|privateKey)$"]
%! message in_the_clear(Field, Kind): `{Field:name}` is written in the clear into a {Kind}
%! related field: declared here
%! help: put it in a Secret, and refer to that

leak(Field, Kind, Value) :-
    field(Field, _, Name), field_type(Field, string), parameter("names", Pattern), matches(Name, Pattern),
    flows_to(Field, Value), value(Value, Resource), template(Resource, Kind),
    Kind != "Secret", not instance_of(Resource, _).

finding(in_the_clear(Field, Kind), Value) :- leak(Field, Kind, Value).
related(in_the_clear(Field, Kind), Value, field, Field) :- leak(Field, Kind, Value).
