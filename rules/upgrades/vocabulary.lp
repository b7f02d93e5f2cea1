%% What is compared
%! upgrade(Upgrade): a pair to compare. Its sides are `old` and `new`.
%! edited(Upgrade): kro sees an edit.
%! allows_breaking(Upgrade): the new RGD has the annotation that allows breaking changes.
%! identity(Upgrade, Side: Word, Key: Name, Text): a field of `spec.schema` that names the kind or its scope.
%! version_rank(Upgrade, Side: Word, Priority: Number): how Kubernetes ranks the `apiVersion`; newer is higher.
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
%! manages(Upgrade, Side: Word, Id: Name, Kind: Text, Namespace: Text, Name): a template, and what its object is known by.
%! narrowed_by(Upgrade, Side: Word, Id: Name, Text): an entry of its `includeWhen` or `forEach`.

%% What follows
%! kro_compares(What: Word): the release looks at this.
%! change(Upgrade, Path: Word, Old: Node, New: Node, Change: Word, Weight: Word): a difference, which to kro is `breaking`, `harmless` or `unseen`.
%! crd_change(Upgrade, Key: Name, Weight: Word): the same for a `crd_setting`.
%! immutable_change(Upgrade, Key: Name): the API server refuses the edit of this field.
%! uncompared(Upgrade, Path: Word): a status field that has no known type on one side.
%! fate(Upgrade, Id: Name, Fate: Word): the old resource's objects are `renamed`, `pruned` or now `conditional`.
%! upgrade_outcome(Upgrade, Outcome: Word, Why: Word): what kro does with the new RGD.
