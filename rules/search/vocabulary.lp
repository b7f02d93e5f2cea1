%% What checks derive
%! hazard(Rgd, Fault: Detail, Seen: Word): this instance meets the fault; `search.lp` lists what a replay may have to see.
%! hazard_without_spec(Rgd, Fault: Detail, Seen: Word): an instance with no `spec` meets it.
%! conjecture(Rgd, Fault: Detail, Seen: Word): this instance meets a fault that counts only if all instances do.
%! refutes(Rgd, Claim: Word): this instance shows that a conjecture is wrong.
%! yields_to(Rgd, Fault: Detail, Claim: Word): the fault counts only if some instance refutes the claim.
%! far_fetched(Rgd, Fault: Detail, Seen: Word): this instance meets it only by a value that the search made up.
%! advice(Rgd, Fault: Detail, Seen: Word, Entry: Word): the message's entries of that name fit this instance.
%! remedy(Where: Term, Read: Expr, Edited: Place, How: Word): an edit that mends the read in one string, or in `any`; the message words it as `guess How`.
%! asks_origin(Site): `origin` and `invented` are wanted for it.
%! proved(Rgd, Claim: Word): it holds of all that this instance stands for.
%! inevitable(Seen: Word): every instance that this one stands for goes wrong there.
%! unprovable(Rgd, Claim: Word): no proof of it counts.
%! deliberate(Rgd, Claim: Word): the fault is certain, and no error.

%% Steering the solver
%! shown_severity(Severity: Word): `note`, if notes are wanted.
%! meets(Rgd, Fault: Detail, Seen: Word, Grade: Word): a legal instance meets the fault, as a `warning`, a `note` or a `conjecture`.
%! set_aside(Rgd): no choice is left for it.
%! proving(): the models are searched for one that leaves a claim unproved.
%! crowded(Site): it has several errors, and shows only the first.
%! input_turn(Input, Turn: Number): its place in the order of preference, below 500.

%% The instance
%! searched_rgd(Rgd, Root: Input, Spec: Input): the inputs that are its instance and the instance's `spec`.
%! input(Input, Rgd, Field, Sample: Datum, Grade: Word): its usual value. A grade is `declared`, `plain`, `made_up` or `odd`.
%! input_candidate(Input, Datum, Grade: Word, Rank: Number): another legal value. A witness prefers a low rank.
%! input_member(Parent: Input, Key: Datum, Child: Input, Presence: Word): `certain` if required or defaulted, `preset` by a default further out, `optional`, or `odd` for an odd key.
%! input_alias(Parent: Input, Key: Datum, Child: Input): the same under CEL's escaped name.
%! input_supplied(Parent: Input, Key: Datum): a label or annotation that kro sets.
%! input_closed(Input): it has no members but those stated.
%! input_entry(Parent: Input, Position, Key: Datum, Child: Input): a member of a mapping that something walks over.
%! input_cell(Handle, Position, Child: Input): an item of a list.
%! input_item_key(List: Input, Position, Number, Input): a part of what must differ between items.
%! input_rule(Input, Scope, Expr): a `validation` rule, whose `self` is the input.
%! untyped_field(Field): it can have any type.
%! spec_may_be_absent(Spec: Input): an instance may leave it out.
%! instance_namespace(Rgd, Input): what fills an empty namespace.
%! alternative(Input, Datum, Grade: Word, Rank: Number): what it may hold in place of its usual value.
%! picks(Input, Datum): the one that it holds in this instance.
%! repicked(Input): there is one.
%! input_value(Input, Datum): what it holds if its parent is there; `absent` if it is left out.
%! legal(Rgd): the API server admits the instance, and it has a `spec`.
%! odd_instance(Rgd): it has an odd value or key.
%! origin(Site, Field): the string's value is made from this field.
%! invents(Field, How: Word): it holds a value that stands nowhere in the RGD; `How` is its grade, and also `text` for a string.
%! invented(Site, How: Word): the string's `origin` does.

%% Evaluation
%! constant(Expr, Scope, Datum): a literal, or a call with no arguments.
%! in_use(Expr): a node of an active string, or of a validation rule.
%! frame(Scope, Env): the scope's expressions are evaluated there.
%! nested(Scope, Env, Outer: Scope, OuterEnv: Env): it also has the bindings of that frame.
%! binds(Scope, Env, Binding, Datum): the value of a variable, an iterator or `self`.
%! local_name(Expr, Scope, Binding): an identifier for one of those.
%! global_value(Binding, Datum): the value of `schema`, or of a resource.
%! evaluates(Expr, Env, Datum): it gives the value. Where it neither does that nor fails, nothing is claimed.
%! fails_in(Expr, Env): it fails.
%! raises(Expr, Env, Error: Word): the failure starts here, as `error(Kind)` or `missing(Target, Key)`.
%! spoils(Cause: Expr, CauseEnv: Env, Expr, Env): the first fails, and so does the second for that.
%! defers_to(Expr, Env, Other: Expr, OtherEnv: Env): it takes the other's value or failure.
%! lazy(Expr, Position): a failure of that operand need not spoil it.
%! tested(Expr): it is used as a condition.
%! truth(Expr, Env, Holds: Word): how that goes; one that the cluster decides may go either way.
%! assumed_false(Expr, Env): such a one goes against, in this model.
%! denies(Unequal: Expr, Env, Equal: Expr): `a != b` and `a == b` of the same values of the cluster.
%! opposite(Truth: Word, Other: Word): `true` and `false`, either way round.
%! negation(Expr, Operand: Expr): a `!`.
%! deciding(Function, Decisive: Word): `&&` or `||`, and the value of one side that settles it.
%! junction(Expr, Decisive: Word, Side: Position, Operand: Expr): a side of such a call.
%! equality(Function, Equal: Word): `==` or `!=`, and what it gives for equal operands.
%! compared_with(Expr, Position, Equal: Word, Constant: Datum): such a call, whose operand there meets a constant.
%! on_optional(Function): the rules evaluate it themselves, from its first operand.
%! index_mode(Function, Mode: Word): an index, `plain` or `optional`.
%! indexing(Expr, Mode: Word, Position, Operand: Expr): an operand of one.
%! looks_into(Expr, Env, Mode: Word, Target: Datum, Key: Datum): it selects, indexes or tests for the key.
%! gets(Expr, Env, Mode: Word, Answer: Word): `found(Datum)`, `missing(Target, Key)` or `unknown`.

%% Calls and loops
%! operation(Expr, Function, Arity: Constant): a call that needs all its operands; an interpolation is a `+` of `parts`.
%! may_fail(Expr): its operands' types do not rule a failure out.
%! value_needed(Expr): its value is worked out even if it cannot fail.
%! as_stored(Expr): a part of an object, under a release that hands objects to CEL as plain JSON.
%! given(Expr, Env, Arity: Constant, Position, Datum): an operand of an operation that is worked out.
%! outcome(Expr, Env, Result: Word): `ok(Datum)` or `error(Kind)`.
%! takes_handle(Expr, Position, Kind: Word, Use: Constant): it need not look at each member of such a `list` or `map`.
%! takes_shallow(Expr, Env, Use: Constant, Position, Container: Datum): it is given one.
%! macro(Macro: Expr, Function, Variables: Number, Last: Expr): a macro in use, and its last operand.
%! quantifier(Macro: Expr, Body: Expr, Decisive: Word): `all` or `exists`, and the value of the body that settles it.
%! would_walk(Expr, Env, Kind: Word, Handle, Extent: Number): it is to go through so many members.
%! allowed_walk(Expr, Env, Kind: Word, Handle, Extent: Number, Allowed: Word): `yes` if that fits the budget.

%% Lists and maps
%! cell(Handle, Position, Datum): a member, which may be `absent`.
%! cell_key(Handle, Position, Key: Datum): its key.
%! counted(Handle, Position, Count: Number): how many members stand before the position.
%! has_entry(Handle, Key: Datum, Datum): what a lookup finds, which may be `absent`.
%! has_key(Handle, Key: Datum): a cell with this key is not absent.
%! made(Handle): it is no input, so all its members are known.
%! made_key(Handle, Position, Key: Datum): a key of such a map.
%! builds(Expr, Env, Kind: Word, Extent: Number): it makes a container, unless a part of it fails.
%! appends(Expr, Env, Kind: Word, Left: Handle, Offset: Number, Right: Handle, Extent: Number): a `+` or `merge` of two, with their extents.
%! copies(Handle, Kind: Word, Position, Source: Handle, Offset: Number): the cell is that of the source, so many positions earlier.

%% Resources
%! active(Resource, Rgd): a resource of a searched RGD.
%! listed_at(Entry: Place, Position): that of an entry of `resources`, `includeWhen` or `forEach`.
%! most_items(Count: Number): how many items kro allows a collection.
%! active_site(Site, Rgd, Owner, Role, Expr): a string of one that may go wrong.
%! computes_readiness(Site): a `readyWhen` entry that does more with what the instance gives than compare it.
%! condition_of(Resource, Site, Expr): such a string in `includeWhen`.
%! body_site(Site, Resource, Expr): one in a template or reference.
%! dimension(Resource, Depth: Position, Site, Expr): one in `forEach`.
%! per_item(Site): it mentions an iterator.
%! collection_item(Resource, Env): a choice of an item in each dimension.
%! gate(Site, Holds: Word): how a condition goes.
%! included(Resource): its conditions hold, and those of all that it depends on.
%! excluded(Resource): a condition of its own is evaluated, and false.
%! skipped(Resource): it is excluded, or depends on one that is.
%! runs(Site, Env): kro evaluates the string.
%! blamed(Site, Expr, Env): the string fails, through this node.
%! meets_error(Site, Expr, Error: Word): the failure starts at this node.
%! stalls(Rgd, Site, Expr, Target: Word, Key: Term): the node finds nothing, outside the status and `readyWhen`.
%! template_root(Resource, Part: Term): what other expressions read of its template.
%! template_member(Part: Term, Key: Datum, What: Word): `part(Part)`, `site(Site)`, `value(Datum)`, `missing(Kind)` or `instance_namespace(Rgd)`.
%! tagged(Part: Term, Tagging: Word): the template has `labels` or `annotations`.
%! without_data(Part: Term): it sets no key of `data` or `binaryData`.

%% Objects
%! site_target(Site, Target: Term, Demands: Word): where its value goes; the place is `constrained` or only `typed`.
%! checked(Site, Target: Term, Expr): its type alone does not show that it suits.
%! writes(Site, Target: Term, Datum): the value, or a member of it however deep, goes to the target.
%! no_json_form(Site): kro cannot convert the result.
%! refused(Site, Target: Term, Keyword): the API server refuses the object for it, once it is rendered.
%! hopeless(Site, Target: Term): no text with the string's fixed parts fits there, whatever fills the rest.
%! about_type(Keyword): breaking it is a matter of type.
%! about_name(Keyword): breaking it makes a name or label invalid.
%! template_flaw(Resource, Flaw: Place, Keyword): the template's own text breaks its kind's schema.
%! meets_flaw(Rgd, Flaw: Place, Keyword): and the resource has an object.
%! intends(Resource, Env): it is included, and has an object or this item.
%! unrendered(Resource): one of its strings fails, which holds back all of it.
%! renders(Resource, Env): it intends one, and is not unrendered.
%! identity_part(Resource, Part: Word, What: Word): its `name` or `namespace` is a `site(Site)` or `value(Datum)`.
%! identity_expr(Resource, Part: Word, Expr): the expression of such a site.
%! lacks_namespace(Resource, Env): the object's namespace is empty, and its kind is not cluster-scoped.
%! homeless(Resource): it needs one, and the instance has none to lend.
%! claimant(Object: Term, Resource): it renders an object whose name another has too.
%! collides(Resource, With: Word): with an `earlier` resource, or among its own `items`.

%% Questions about whole objects
%! object_question(Question: Term, Topic: Word, Resource): Python judges its objects; `admission` is the API server's own question.
%! question_reads(Question: Term, Site): the judge sees the string's value.
%! varied(Question: Term, Input): its trials differ in this input.
%! question_trial(Trial: Term, Question: Term): a way to pick those inputs, whose object the judge refuses.
%! trial_pick(Trial: Term, Input, Datum): one of its picks.
%! trial_gives(Trial: Term, Site: Place, Verdict: Term, How: Word): the refusal, and the string nearest to it. It lies in the string's `own` value or `beside` it, or is `undecided`.
%! trial_edit(Trial: Term, Site, Change: Term, Harm: Word): after this change of the trial's instance, the object is `refused`, or it `renames` it.
%! edit_meets(Rgd, Question: Term, Seen: Word, Harm: Word): this instance is such a trial, and renders the resource.
%! first_edited(Question: Term, Harm: Word, Field): the first field whose edit does this to the question's resource.
%! tried_in_full(Question: Term): every way to pick ordinary values was tried.
%! is_tried(Question: Term, Seen: Word, How: Word): this instance is a trial that gives `judged(Site, Verdict)`.
%! judged(Rgd, Question: Term, Seen: Word, How: Word): and it includes the resource.
%! question_use(Question: Term, Site: Term, Use: Word): the judge needs this much of the string's value, or of the instance's `namespace`.
%! pulled(Expr, Use: Word): the node's own text shows what that use of it comes to; nothing, if all its values are alike in it.
%! pulled_back(Expr, Use: Word, Operand: Expr, Inner: Word): it comes to this use of a part, or of the list that a variable walks.
%! masked(Seen: Word): the API server never sees the object, since it cannot be rendered.

%% Proofs
%! claimed(Rgd, Claim: Word, Seen: Word): what is to be proved of all the RGD's instances.
%! on_trial(Rgd): something is claimed of it.
%! covers(What: Term, Aspect: Word): each instance has a stand-in that agrees with it in this aspect of an input or its `size(Input)`.
%! covered(What: Term, Use: Word): the stand-in's value serves as well for this use.
%! sifting_rule(Input, Scope, Expr): what is covered holds only if this `validation` rule treats alike all that one stand-in stands for.
%! cut_short(Expr): a limit kept some of its values from being worked out.
%! weighed(Expr: Place): a node that the proof looks at.
%! weighed_call(Expr, Function): such a call.
%! binder(Macro: Expr): such a macro that binds one value.
%! reads_input(Expr, What: Term): it is a plain path to this input, or to a `part(Part)`.
%! draws_on(Expr: Place, Other: Place, Use: Word): what it needs of the other's value; `proof/coverage.lp` lists the uses.
%! conveys(Expr: Place, What: Term): its value may be that of an input, a size or a part of a template, or a `text` or `literal` with one in it.
%! varies_unseen(Expr: Place): it conveys something that is not wholly covered.
%! holds_member(Parent: Term, Key: Datum, Child: Term): a covered input, or a part of a template, has this member.
%! steps_into(Expr: Place, Parent: Term, Key: Datum): it looks up the key in what another conveys.
%! steady_object(Resource): an instance has an object of it just if its stand-in does.
%! rough(Expr: Place): whether it fails, or the shape of what it gives, may differ from the stand-in's.
%! exact(Expr: Place): it gives the same value as on the stand-in, or fails as it does.
%! same_type(Expr: Place): the value may differ, but no type in it does.

%% Branches
%! branches_wanted(Site): `takes_branch` is asked of this string.
%! takes_branch(Site, Expr, Way: Word): on this instance a condition is `true` or `false`; so is whether an optional step finds a value, or a list has items.
%! side(Expr, Env, Position, Holds: Word): what that operand of `&&` or `||` gives.
%! ternary(Expr, Condition: Expr): a `?:`.
%! troubled(Rgd, Id: Term): on this instance that node, string or resource waits or fails.
%! troubled_write(Rgd, Site): on this instance the API server refuses what the string gives.
%! unsteady(Resource): an instance may include it where its stand-in does not, or the other way.
%! reached(Site, Expr, Env): on this instance kro evaluates the node of a string in `branches_wanted`.
%! input_tree_wanted(Rgd): `input_at` is asked of this RGD.
%! input_at(Input, Rgd, Path: Word): the path to an input, as `at(Path, Step)` from `top`.
%! optional_path(Number, Rgd, Path: Word): an optional field that tests should set, and leave out.
%! presence_matters(Input): `input_present` is asked of it.
%! input_present(Input): it and all its parents are there.
