%% What the cluster supplies
%! object_root(Root: Member, Holder: Word, ApiVersion, Kind): a whole object: the `instance`, or that of a `template` or an `external` reference.
%! place(Member, Parent: Member, Step: Word): a part of one, under `key(Name)`, `index(Number)` or `any`.
%! map_entry(Member): its parent's schema has `additionalProperties`, so the author chooses the key.
%! key_prefix(Name, Prefix: Text): what stands before the `/` of a key.
%! held_by(Member, Holder: Word): the holder of its object.
%! tagging(Member): an object's `labels` or `annotations`.
%! supplied(Member): the server, kro or a controller may set it.

%% Waits
%! reads(Expr, Member, How: Word): its value is what stands there (`as_is`), or depends on it (`derived`). A collection has one root.
%! reads_members(Expr, Root: Member): it depends on which objects a collection has.
%! collects_from(Root: Member, Expr): an entry of the resource's `forEach`.
%! included_if(Root: Member, Expr): an entry of its `includeWhen`.
%! waits_on(Root: Member, Other: Member): a dependency.
%! placeholder(Member): the instance's real value there is not known yet.
%! template_slot(Slot: Member, Parent: Member, Step: Word): a step from a root towards an expression in its template.
%! fills(Expr, Slot: Member): the expression that stands there.
%! calls(Expr, Function): a call.
%! selection(Expr): an `a.f`.
%! loop(Expr): a macro that may never evaluate its body.
%! from_cluster(Expr): the cluster may set or change something that the value depends on.
%! dead_end(Expr, Lookup: Expr): labels or annotations will come, but not the one that is looked up in them.
%! avoidable(Expr): the cluster may yet make it unnecessary.
%! may_end(Wait: Word): the cluster may end the wait for `object(Root)` to exist, or for `value(Expr)` to be there or become true.
%! steered(Subject: Word): it turns on the cluster whether `object(Root)` is rendered, or `value(Expr)` counts, so a fault there is not certain.

%% Rollouts
%! succession(Case: Term): two renderings.
%! reconciled(Case: Term, Side: Word, Instance: Term): kro runs the instance on that side.
%! cluster_object(Object: Term, Case: Term, Group: Text, Kind): an object that either side renders.
%! rendered_by(Object: Term, Side: Word, Instance: Term, Id: Name, Position): the resource, and the item, that it comes from.
%! apply_refused(Object: Term, Side: Word): the API server refuses to create it, or to update it so.
%! stored_differs(Object: Term): the server would store another object than it has.
%! halts(Halt: Term, Case: Term, Side: Word, Instance: Term, State: Word): a resource is `waiting` for ever, or has `failed`.
%! unseen_resource(Case: Term, Side: Word, Instance: Term, Id: Name): samples do not show what the resource becomes.
%! skipped_on_sample(Case: Term, Side: Word, Instance: Term, Id: Name): the cluster's values may yet include the resource.
%! swayed(At: Term): the cluster's values have a say in what happens to this object, or in this halt.
%! deletion_policy(Object: Term, Policy: Term): its `kro.run/deletion-policy`, under a release that heeds it.
%! rollout_action(Case: Term, Before: Term, After: Term, Action: Word): kro does `create`, `update`, `replace` or `delete`, or leaves an `orphan`.
%! rollout_harm(Case: Term, At: Term, Effect: Word, Certainty: Word): an object or a halt brings a harm that was not there before.
%! rollout_effect(Case: Term, Effect: Word): the worst that happens.
%! ailed_before(Case: Term): something waited for ever, failed or was refused already.
%! effect_rank(Effect: Word, Number): a higher one is worse.

%% What goes wrong under a controller
%! reference_name(Resource, Site): the name of an `externalRef`.
%! writes_null(Resource, At: Place): the template's own text has a null that a server-side apply refuses.
%! writes_empty(Resource, At: Place): it has an empty value that the server takes for a change each time.
%! restless_field(Resource, Site): the server would do so if this string gave an empty mapping.
%! reads_written_status(Resource, Site, At: Place): the string reads this value of the template's `status`, which the server ignores.
%! drops_zero(Site): the server stores nothing if the string's value is empty or zero.
%! never_holds(Resource, Spot): this entry of `readyWhen` holds of no healthy object, beside the earlier ones.
%! never_holds_if(Resource, Spot, Site, Datum): the same, where this string of the template has the value.
%! names_object(Resource, Twin: Word, Kind, Namespace: Text, Name): an object of the `first` instance, which has only its required fields, or of one like it that is `renamed` or `moved`.
%! named_by(Resource, Field): its name or namespace is made from this field of `spec`.
%! named_at(Resource, Name: Place, Namespace: Place): where its template has those; the name again if it has no namespace.
