% The form of an RGD itself, as kro's own CRD declares it.

form_field(rgd, ("apiVersion"; "kind"), string).
form_field(rgd, "metadata", free_object).
form_field(rgd, "status", status).
form_field(status, "state", string).
form_field(status, "lastIssuedRevision", integer).
form_field(status, "topologicalOrder", list(string)).
form_field(status, ("conditions"; "resources"), list(free_object)).
form_field(rgd, "spec", spec).
form_field(spec, "schema", schema).
form_field(spec, "resources", list(resource)).
form_field(spec, "rollout", rollout).
form_field(rollout, "strategy", string).

form_field(schema, ("apiVersion"; "kind"; "group"; "scope"; "plural"), string).
form_field(schema, ("spec"; "types"; "status"), free_object).
form_field(schema, "metadata", crd_metadata).
form_field(schema, "additionalPrinterColumns", list(column)).
form_field(schema, ("shortNames"; "categories"), list(string)).
form_field(schema, "validation", anything) :- enabled(schema_validation).
form_field(schema, "previousVersions", list(previous)).
form_field(previous, ("apiVersion"; "deprecationWarning"), string).
form_field(previous, ("served"; "deprecated"), boolean).
form_field(previous, ("spec"; "types"; "status"), free_object).
form_field(crd_metadata, ("labels"; "annotations"), map(string)).
form_field(crd_metadata, "validation", metadata_validation).
form_field(metadata_validation, "name", string).
form_field(column, ("name"; "type"; "jsonPath"; "description"; "format"), string).
form_field(column, "priority", integer).

form_field(resource, "id", string).
form_field(resource, "template", free_object).
form_field(resource, "externalRef", reference).
form_field(resource, ("includeWhen"; "readyWhen"), list(string)).
form_field(resource, "forEach", list(map(string))).

form_field(reference, ("apiVersion"; "kind"), string).
form_field(reference, "metadata", reference_metadata).
form_field(reference_metadata, ("name"; "namespace"), string).
form_field(reference_metadata, "selector", selector).
form_field(selector, "matchLabels", map(string)).
form_field(selector, "matchExpressions", list(requirement)).
form_field(requirement, ("key"; "operator"), string).
form_field(requirement, "values", list(string)).

form_requires(rgd, "spec"; spec, "schema"; resource, "id"; previous, "apiVersion").
form_requires(schema, ("apiVersion"; "kind")).
form_requires(column, ("name"; "type"; "jsonPath")).
form_requires(reference, ("apiVersion"; "kind"; "metadata")).
form_requires(requirement, ("key"; "operator")) :- not enabled(free_selectors).

form_alternatives(resource, "template", "externalRef"; reference_metadata, "name", "selector").

slot_form(Slot, rgd) :- form_root(Slot).
slot_form(Slot, Inner) :-
    slot_form(Parent, Form), form_field(Form, Name, Inner), slot(Slot, Parent, Name).
slot_form(Slot, Inner) :- slot_form(Parent, list(Inner)), slot(Slot, Parent, item).
slot_form(Slot, Inner) :- slot_form(Parent, map(Inner)), slot(Slot, Parent, Key), Key != item.

in_selector(Slot) :- slot_form(Slot, selector).
in_selector(Slot) :- in_selector(Parent), slot(Slot, Parent, _Step).

% Where kro itself asks for a name or a selector, it takes a name of white space for none.
nameless_reference(Mapping) :-
    blank_name(Mapping), mapping(Mapping, Slot), slot_form(Slot, reference_metadata),
    enabled(free_selectors).
gives_field(Mapping, Key) :- mapping_key(Mapping, Key), Key != "name".
gives_field(Mapping, "name") :- mapping_key(Mapping, "name"), not nameless_reference(Mapping).

form_json(Form, Form)   :- Form = (string; integer; boolean).
form_json(free_object, object).
form_json(Form, object) :- form_field(Form, _, _).
form_json(map(Inner), object) :- slot_form(_, map(Inner)).
form_json(list(Inner), array) :- slot_form(_, list(Inner)).
