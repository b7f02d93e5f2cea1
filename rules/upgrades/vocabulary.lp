%% What is compared
%! upgrade(Upgrade): a pair to compare. Its sides are `old` and `new`.
%! only_side(Upgrade, Side: Word): the other side has no RGD of this name.
%! edited(Upgrade): kro sees an edit.
%! allows_breaking(Upgrade): the new RGD has the annotation that allows breaking changes.
%! identity(Upgrade, Side: Word, Key: Name, Text): a field of `spec.schema` that names the kind or its scope.
%! version_rank(Upgrade, Side: Word, Priority: Term): how Kubernetes ranks the `apiVersion`; newer is higher.
%! renames_crd(Upgrade): the plural differs.
%! refusal(Upgrade, Side: Word, Stage: Word): kro refuses that side's `rgd`, or the API server its `crd`.
%! unanalysed(Upgrade): a side is not refused, and has no CRD.
%! unmodelled(Upgrade): a side uses a field whose updates the rules do not know.
%! manual_rollout(Upgrade): a side's rollout strategy is `Manual`.
%! crd_setting(Upgrade, Side: Word, Key: Name, Json: Text): the CRD's `names` or printer columns.
%! schemas(Upgrade, Old: Node, New: Node): the schemas of the two CRDs.
%! setting(Node, Keyword, Json: Constant): a keyword that is no part of the structure; `schema` for a map's values.
%! bound_rank(Node, Keyword, Rank): a minimum or maximum.
%! stored_default(Node, Json: Text): its default, as the API server spells it.
%! sent_default(Node, Json: Text): the same, as kro sends it.
%! stored_member(Node, Json: Text): a member of its enum, as the API server spells it.
%! sent_member(Node, Json: Text): the same, as kro sends it.

%% What follows
%! kro_compares(What: Word): the release looks at this.
%! change(Upgrade, Path: Word, Old: Node, New: Node, Change: Word, Weight: Word): a difference, which to kro is `breaking`, `harmless` or `unseen`.
%! crd_change(Upgrade, Key: Name, Weight: Word): the same for a `crd_setting`.
%! immutable_change(Upgrade, Key: Name): the API server refuses the edit of this field.
%! uncompared(Upgrade, Path: Word): a status field that has no known type on one side.
%! upgrade_outcome(Upgrade, Outcome: Word, Why: Word): what kro does with the new RGD.
%! left_behind(Added: Upgrade, Removed: Upgrade): the CRD of a new RGD's kind belongs to one that is removed.
%! caveat(Upgrade, Message: Word): why the old side may not be what the cluster has.
%! aligned(Upgrade, Path: Word, Old: Node, New: Node, Sight: Word): two schemas in one place, which kro has `seen` or leaves `unseen`.
%! differs(Old: Node, New: Node, Change: Word): a real difference, whatever kro makes of it.

%% Stored instances
%! runs_under(Upgrade, Side: Word): the new templates reach the instances, which have that side's CRD.
%! shielded(Upgrade): the change reaches no instance.
%! newcomer(Upgrade, Path: Word, Node): a field for which no stored instance has a value of its own.
%! reshaped(Upgrade, Path: Word): an expression may find something else there than before.
%! fixed_field(Upgrade, Path: Word, Json: Constant): each stored instance reads as this there, or as `absent`.

%% Forms
%! upgrade_pair(Old: Rgd, New: Rgd): two RGDs, of which the second follows the first.
%! reshaped_path(Rgd, Path: Word): it may find something else at this path of an instance than before.
%! fixed_form(Rgd, Path: Word, Form: Number): every stored instance has this constant there.
%! named_form(Name: Word, Form: Number): the form of `true`, of `false` and of what is `absent`.
%! constant_form(Expr, Form: Number): the form of a literal.
%! text_before(Expr, Position, Form: Number): the text before an operand of an interpolation, or at its end.
%! resource_part(Resource, Key: Text, What: Word): a leaf of its template, or a dimension. `What` is `site(Site)`, `form(Form)` or `own_namespace`.
%! naming_part(Resource, Position, Key: Text): the parts that say which objects it is.
%! nth_condition(Resource, Position, Site): an entry of its `includeWhen`.
%! expr_form(Expr, Form: Number): what it means, whatever the spelling.
%! part_expr(Resource, Key: Text, Expr): the expression of a part.
%! part_form(Resource, Key: Text, Form: Number): the form of a part.
%! counterparts(Old: Resource, New: Resource): the two may stand for the same objects.
%! same_part(Old: Resource, New: Resource, Key: Text): the part has one form in both.
%! other_part(Old: Resource, New: Resource, Key: Text): it has not.
%! other_gate(Old: Resource, New: Resource): their conditions, with those that they inherit, differ in form.
%! without_equal(Old: Rgd, Resource): the other side has no resource of the same form.
%! reads_reshaped(Old: Rgd): one instance cannot stand for what both sides see.

%% Instances to try
%! unset_path(Rgd, Path: Word): only the new schema has this field, so no stored instance sets it.
%! nests_change(Resource): its kind's schema, or the RGD behind that kind, changes.
%! part_constant(Resource, Key: Text, Value: Datum): a plain value where the other side has an expression.

%% Trials
%! rollout_of(Upgrade): it is known which templates and which CRD its instances have afterwards.
%! out_of_reach(Upgrade): no instance that exists gets new templates.
%! trial(Trial: Term, Upgrade, Origin: Word): an instance that is `stored` (it is among the inputs, and exists), is `added` by the change, or is `possible` under the old schema.
%! assumes_values(Trial: Term): it ran with values that were put in the cluster for it.
%! manifest_refused(Trial: Term): the API server refuses its new manifest.
%! oddly_named(Trial: Term): the search made up its name or namespace to break something.
%! same_objects(Upgrade): both sides give the same objects for every instance.
%! nests(Upgrade, Other: Upgrade): its instances have instances of the other RGD among their objects.
%! other_surroundings(Upgrade): a schema or an object that it uses changes.
%! accepts(Where: Word, Effect: Word): the change accepts that harm for `rgd(Upgrade)` or for `trial(Trial)`.
%! stored_as_it_was(Upgrade): an instance among the inputs exists, and the change does not reach it.
%! trials_wanted(Upgrade): it is among the compared paths, and may change some instance's objects.
%! edited_resource(Upgrade, Id: Name): the text of the change bears on the resource's objects.
%! resource_reads(Upgrade, Id: Name, Other: Name): a dependency in the new RGD.
%! rendered_in_trial(Upgrade, Id: Name): some trial renders the new resource.
%! without_trial(Upgrade): no instance was found to try.
%! unshown(Upgrade, Id: Name): no trial shows what the change does to the resource.
%! counted_trial(Trial: Term, Upgrade, Origin: Word): one that says something of the change.
%! upgrade_effect(Upgrade, Scope: Word, Effect: Word): the worst for the `given` instances, or for `any`.
%! upgrade_basis(Upgrade, Basis: Word): that no object changes is `proved`, or `not_refuted`.
%! harm_reach(Trial: Term, At: Term, Effect: Word, Reach: Word): whom the harm at an object, a halt or the trial's manifest is known to meet.
