%! template-heading (error): a resource's `apiVersion`, `kind` or `metadata` is missing or
%!   malformed.
%! why: kro looks the kind up when it builds the RGD, so it cannot come from an expression.
%! message heading_absent(Field): the template has no `{Field}`
%! message heading_misspelt(Field): the template has no `{Field}`
%! message heading_computed(Field): `{Field}` cannot hold an expression
%! message heading_mistyped(Field, Wanted): `{Field}` must be {Wanted:json}
%! message heading_malformed(Field): `{here}` is not a valid `{Field}`
%! message unserved_kind(ApiVersion, Kind): Kubernetes has no kind `{Kind}` in `{ApiVersion}`
%! label: unknown kind
%! message unserved_api(ApiVersion, Kind, Versions): Kubernetes has no kind `{Kind}` in
%!   `{ApiVersion}`
%! label: wrong API version
%! help: it is in {Versions:choices}
%! guess: change the API version
%! message expression_in_crd: a CustomResourceDefinition takes expressions only under `metadata`

heading(Resource, Field, Form) :- heading_form(Resource, Field, Form), not external(Resource, _).
heading(Resource, Field, Form) :-
    heading_form(Resource, Field, Form), Form = (expression; malformed; empty; blank).
heading(Resource, "metadata", Form) :- metadata_form(Resource, Form).

finding(heading_absent(Field), body(Resource)) :- heading(Resource, Field, absent).
% Where keys are checked, a misspelt one is reported as unknown.
checks_keys(Resource) :-
    metadata_form(Resource, _), resource_schema(Resource, Node, _Scope), root_slot(Root, Node),
    not unchecked(Root).
finding(heading_misspelt(Field), body_key(Resource, Key)) :-
    heading(Resource, Field, misspelt(Key)), not checks_keys(Resource).
candidate(heading_misspelt(Field), Place, Field) :- finding(heading_misspelt(Field), Place).
finding(heading_computed(Field), body(Resource, Field)) :- heading(Resource, Field, expression).
finding(heading_malformed(Field), body(Resource, Field)) :-
    heading(Resource, Field, (malformed; empty; blank)), Field != "metadata".
finding(heading_mistyped(Field, string), body(Resource, Field)) :-
    heading(Resource, Field, (object; split; array; integer; number; boolean; null)),
    Field != "metadata".
finding(heading_mistyped("metadata", object), body(Resource, "metadata")) :-
    metadata_form(Resource, (string; empty; blank; split; array; integer; number; boolean; null)).

well_named(Resource) :-
    heading_form(Resource, "apiVersion", string), heading_form(Resource, "kind", string).

% A CRD's group has a dot, so no schema can supply a kind in any other.
missing_kind(Resource) :- undefined_kind(Resource, dotted), well_named(Resource).
unserved(Resource, ApiVersion, Kind) :-
    undefined_kind(Resource, dotless), well_named(Resource),
    resource_kind(Resource, ApiVersion, Kind).
moved(Resource, unserved_api(ApiVersion, Kind, versions(Resource)), Other) :-
    unserved(Resource, ApiVersion, Kind), similar_kind(Resource, Other, Kind).

finding(Detail, body(Resource, "apiVersion")) :- moved(Resource, Detail, _).
choice(versions(Resource), Other) :- moved(Resource, _, Other).
edit(Detail, body(Resource, "apiVersion"), body(Resource, "apiVersion"), replace(Other)) :-
    moved(Resource, Detail, Other), #count { Each : moved(Resource, _, Each) } = 1.

finding(unserved_kind(ApiVersion, Kind), body(Resource, "kind")) :-
    unserved(Resource, ApiVersion, Kind), not moved(Resource, _, _).
candidate(unserved_kind(ApiVersion, Kind), body(Resource, "kind"), Other) :-
    unserved(Resource, ApiVersion, Kind), similar_kind(Resource, _, Other).

finding(expression_in_crd, Site) :- beyond_metadata(Site), site(Site, _Owner, template, _Expr).
