%% What checks derive
%! finding(Detail, Place): a fault, with the message that words it.
%! related(Detail, Place, Label: Word, Other: Place): another place of the finding, with the header's `related` entry of that name.
%! hint(Detail, Place, Entry: Word): the header's `help` entries of that name fit the finding.
%! candidate(Detail, Place, Meant: Term): a text, or `members(Id)` or `fields(Id)`, among which to look for what was meant.
%! edit(Detail, Place, Edited: Place, How: Word): a fix for the finding.
%! choice(Topic: Term, Option: Term): one of the things that a message lists for the topic.
%! cycle_step(From: Place, To: Place, Way: Term): a link of a cycle that a message spells out.
%! needs(Feature, Detail, Place): a finding under the releases that lack the feature.
%! searched_site(Site): `part_of` is wanted for the string.
%! unclear_fields(Node): a finding says that its declaration is at fault, so nothing is said of its fields.
%! told_with_other(Expr): another finding explains the undeclared name, or those below this node.
%! missing_kind(Resource): it names a custom kind for which no schema was found.
%! unbuildable(Node): no schema can be generated from the declaration.
%! faulty_marker(Node, Position): the marker is refused, and stays out of the generated schema.
%! written_for_flux(Rgd): every expression in it is escaped for Flux.

%% What follows from findings
%! accepted_by(Detail, Place, Release: Text): the release allows what the finding is about.

%% The RGD's own fields
%! rgd_heading(Rgd, ApiVersion, Kind, NameLength: Number): what the document calls itself.
%! own_mapping(Owner, Mapping): the resource's entry, or the RGD's `spec` or `spec.schema`.
%! metadata_flaw(Place, Problem: Text): the API server refuses this part of the RGD's `metadata`.
%! metadata_choice(Place, Name): a field that is known there.
%! misspelt(Spot, Field: Name): a text under `spec.schema` breaks the syntax of its field.
%! scope_written(Rgd, Text): its `spec.schema.scope`.
%! strategy_written(Rgd, Text): its `spec.rollout.strategy`.
%! own_version(Rgd, Priority: Term): how Kubernetes ranks its `apiVersion`; newer is higher.
%! previous_version(Entry: Spot, Rgd, Priority: Term): an entry of `previousVersions`, ranked likewise.
%! previous_status_expression(Entry: Spot): the entry's `status` holds an expression.
%! column_step(Rgd, Name): a printer column's path into `spec` has this step.
%! status_key(Spot, Name): a top-level status field whose name kro may keep for itself.
%! plain_status(Spot, Under: Word, Form): a value with no `${`, in an ordinary `field` of the status or below `conditions`.
%! conditions_field(Spot, Form): `status.conditions`.
%! condition_entry(Conditions: Spot, Position, Form): an entry of it that is no string with a `${`.
%! flux_opening(Rgd, How: Word): it has a `$${` (`escaped`), a `${NAME}` (`variable`) or any other `${` (`bare`).

%% Resources
%! malformed_name(Place, Better: Name): a resource's id, or an iterator's name at `key(Site)`, is not lower camel case.
%! id_length(Resource, Length: Number): its id is too long for a label.
%! dimensions(Resource, Count: Number): its `forEach` has that many entries, and at least one.
%! most_dimensions(Count: Number): how many kro allows.
%! heading_form(Resource, Field: Name, Form): its `apiVersion` or `kind`, which may also be `absent`, `misspelt(Key)`, `empty`, `blank` or `malformed`.
%! metadata_form(Resource, Form): its template's `metadata` is no mapping, but this, or `absent`, `misspelt(Key)`, `empty` or `blank`.
%! namespace_form(Resource, Form): it has a `metadata.namespace`, which may also be `empty` or `blank`.
%! metadata_key(Resource, Field: Name, Key: Name, Prefix: Text): a key of its `labels` or `annotations`, and what stands before its `/`.
%! metadata_text(Resource, Field: Name, Key: Name, Text): the value there is this literal text.
%! empty_name(Resource): it is a reference whose name is `""`.
%! undefined_kind(Resource, Group: Word): no schema defines its kind, whose group is `dotted` or `dotless`.
%! similar_kind(Resource, ApiVersion, Kind): a known kind that may be meant instead.
%! literal_selector_flaw(Place, Problem: Text): kro refuses this literal part of a selector.
%! expression_key(Spot): the key of this value holds a `${`.

%% Strings
%! syntax_error(Site, Position, Reason: Text, Looks: Word): one of its expressions does not parse, and looks like `cel` or `shell`.
%! unparsed_site(Site): it has no syntax tree.
%! has_unparsed_site(Rgd): one of its strings does not parse.
%! unjoinable(Site, Reason: Text): its expressions parse one by one, but not as the sum that kro makes of them.
%! plain_site(Site, Role, Why: Word): it holds no expression, being `text` or `unclosed`.
%! identity_site(Site, Resource, Which: Word): it is the resource's `name` or `namespace`.
%! beyond_metadata(Site): it stands in the template of a CRD, and not below `metadata`.
%! selector_site(Site, Slot): it stands in a reference's selector.
%! dotted_key(Site): its key in the selector is empty, or holds a dot.
%! unreadable_path(Site): kro cannot read the path of this status field back.
%! borrowed(Site, Lender: Resource, Expr): a `readyWhen`, read with the `each` of another collection.

%% Expressions
%! in_capitals(Expr): the identifier is in capitals, as a shell's variable would be.
%! backticked(Expr): the selected name is in backticks.
%! bad_pattern(Call: Expr, Reason: Text): its literal pattern does not compile.
%! bad_format(Call: Expr, Reason: Text): its literal format does not parse.
%! format_clauses(Call: Expr, Count: Number): its literal format has that many clauses.
%! precision_above(Call: Expr, Most: Number): one of them asks for more digits than this.

%% SimpleSchema
%! bare_words(Node, Position, Text): words with no `=`, where the marker at this position would stand.
%! holds_marker(Node): its type's name has a `=` in it.
%! rewritable(Node, Text): the mapping is OpenAPI for this declaration.
%! name_markers(Node): it stands for `metadata.validation.name`.
%! name_length(Node, Position, Length: Number): the value of a `minLength` or `maxLength` there; -1 if it is negative.
%! rule_step(Node, Name): one of its `validation` rules selects this name.
