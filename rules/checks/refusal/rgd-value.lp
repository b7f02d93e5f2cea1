%! rgd-value (error): a name, version or scope of the RGD is not one that kro takes.
%! why: kro's own CRD has a pattern or a list of values for each of these.
%! stage: form
%! unreadable: the RGD
%! message former_kind: `ResourceGroup` is the former name of `ResourceGraphDefinition`
%! fix: rename it
%! message misspelt_rgd_kind: an RGD's `kind` is `ResourceGraphDefinition`
%! guess: write `ResourceGraphDefinition`
%! message rgd_api_version: an RGD's `apiVersion` is `kro.run/v1alpha1`
%! guess: write `kro.run/v1alpha1`
%! message rgd_metadata(Problem): {Problem}
%! message long_rgd_name(Length): the RGD's name has {Length} characters
%! help: kro puts it in a label, which holds 63
%! message instance_kind: `{here}` is not a valid kind: it must be UpperCamelCase, of at most 63
%!   characters
%! message instance_version: `{here}` is not a valid version, such as `v1` or `v1alpha1`
%! help: the group has a field of its own, `group`
%! message instance_alias(Field): `{Field}` holds up to 32 different lower-case DNS labels
%! message instance_plural: `plural` must be a lower-case DNS label that starts with a letter
%! message long_deprecation_warning: `deprecationWarning` holds up to 256 characters
%! message unknown_strategy: `strategy` is `Latest` or `Manual`
%! message column_priority: `priority` must fit 32 bits
%! message unknown_scope: `scope` is `Namespaced` or `Cluster`
%! message unnamed_reference: the name of an `externalRef` cannot be empty

finding(former_kind, value(Rgd, "kind")) :- rgd_heading(Rgd, _, "ResourceGroup", _).
edit(former_kind, Place, Place, replace("ResourceGraphDefinition")) :- finding(former_kind, Place).

finding(misspelt_rgd_kind, value(Rgd, "kind")) :-
    rgd_heading(Rgd, _, Kind, _), Kind != "ResourceGroup", Kind != "ResourceGraphDefinition".
edit(misspelt_rgd_kind, Place, Place, replace("ResourceGraphDefinition")) :-
    finding(misspelt_rgd_kind, Place).

finding(rgd_api_version, value(Rgd, "apiVersion")) :-
    rgd_heading(Rgd, Given, _, _), Given != "kro.run/v1alpha1".
edit(rgd_api_version, Place, Place, replace("kro.run/v1alpha1")) :- finding(rgd_api_version, Place).

finding(rgd_metadata(Problem), Place) :- metadata_flaw(Place, Problem).
candidate(rgd_metadata(Problem), Place, Choice) :-
    metadata_flaw(Place, Problem), metadata_choice(Place, Choice).
finding(long_rgd_name(Length), value(Rgd, "metadata", "name")) :-
    rgd_heading(Rgd, _, _, Length), 63 < Length <= 253.

finding(instance_kind, Spot)    :- misspelt(Spot, "kind").
finding(instance_version, Spot) :- misspelt(Spot, "apiVersion").
finding(column_priority, Spot)  :- misspelt(Spot, "priority").
finding(instance_alias(Field), Spot) :-
    misspelt(Spot, Field), Field = ("shortNames"; "categories"), enabled(field(schema, Field)).
finding(instance_plural, Spot) :- misspelt(Spot, "plural"), enabled(field(schema, "plural")).
finding(long_deprecation_warning, Spot) :- misspelt(Spot, "deprecationWarning").

strategy_name("Latest"; "Manual").
finding(unknown_strategy, value(Rgd, "spec", "rollout", "strategy")) :-
    strategy_written(Rgd, Name), not strategy_name(Name), enabled(field(spec, "rollout")).
candidate(unknown_strategy, Place, Name) :- finding(unknown_strategy, Place), strategy_name(Name).

scope_name("Namespaced"; "Cluster").
finding(unknown_scope, value(Rgd, "spec", "schema", "scope")) :-
    scope_written(Rgd, Scope), not scope_name(Scope), enabled(field(schema, "scope")).
candidate(unknown_scope, Place, Name) :- finding(unknown_scope, Place), scope_name(Name).

needs(empty_external_names, unnamed_reference, body(Resource, "metadata", "name")) :-
    empty_name(Resource).
