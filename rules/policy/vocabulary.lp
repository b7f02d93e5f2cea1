%% What checks derive
%! unseen(Detail, Place): a finding, where the vocabulary says less than all of an RGD.

%% What policies ask
%! route(Route: Number, Earlier: Number, Key): a path is a route, which is an earlier one and a key; 0 is the start, and `every` is `[*]`.
%! path_route(Path, Route: Number): a path that a policy names.
%! wanted_key(Key): `under_key` is wanted for it.
%! absence_asked(Path): `absent` is wanted for it.
%! path_doubted(Path): a widened test names it.
%! constant_asked(Constant): some policy compares a value with it.
%! perhaps_set(Value, Path): `set`, widened to hold wherever it might.
%! perhaps_absent(Value, Path): the same for `absent`.
%! perhaps_equals(Value, Constant): the same for `equals`.
%! perhaps_may_equal(Value, Constant): the same for `may_equal`.
%! forbidden_value(Goal: Number, Value, Test: Word): a `forbid` atom of some policy.
%! goal_state(Goal: Number, State: Word): `met` by a literal, or to be `sought`; also `unsure` if finding no instance proves nothing.
%! forbidden_at(Site, Goal: Number, Target: Term): the target's schema admits what the goal does not forbid.
%! forbidden_use(Goal: Number, Depth: Number, Use: Word): the steps from the site's value down to the goal's, and then its test.

%% What is written
%! written(Value, Owner, Shape: Word): a `scalar`, `mapping`, `list`, `null` or `expression` in a template or a status.
%! written_entry(Value, Key, Child: Value): one directly below it.
%! written_site(Value, Site): the string of such an expression.
%! written_constant(Id: Place, Constant): the value of a written scalar, or of a literal in an expression.
%! leading_text(Expr, Text): an interpolation or a `format` starts with this literal text.
%! instance_root(Rgd, Field): its instance as a whole.
%! free_form(Field): it keeps unknown fields.

%% Forms
%! gives(Giver: Term, Form: Term): for some instance, a written value, field, expression or variable is this; `forms.lp` lists the forms.
%! has_part(Form: Term, Key, Giver: Term): what stands under the key.
%! opaque(Form: Term, From: Term): there may be more in it, which comes from there.
%! takes_form(Value, Form: Term): a place in an expression's result may have the form.
%! keyed_member(Value, Key, Member: Value): the place under a known key of one.
%! unkeyed_member(Value, Giver: Term, Member: Value): a place under a key that is not known.
%! any_expression(Expr): a node of any expression.
%! way(Expr, Way: Word, Operand: Expr): what becomes of a call's operand, by its `effect`; a branch that is never taken has none.
%! computed(Expr): its result is not looked into.
%! selected_key(Expr, Key): the key that a selection names, unescaped.
%! by_key(Expr, Operand: Expr, Key): it gives what stands under a constant key of the operand.
%! selects_from(Expr, Form: Term, Key): the same, with a form of the operand.
%! map_pair(Expr, Key: Expr, Member: Expr): an entry of a map literal.
%! in_cycle(Resource): it depends on itself, directly or not.
%! read_back(Resource): an expression reads it, and it is in no cycle.
%! top_level_key(Resource, Key): a key that such a resource may have.
%! flat_type(Type): a scalar type.

%% Places
%! has_form(Value, Form: Term): a form that the place really has, so not `nothing` or a mark.
%! formless(Value): its expression can only fail, or could not be read.
%! place_type(Value, Type): a type that its expression or its field gives it.
%! flat_place(Value): that is a scalar type.
%! may_hold_parts(Value): it is not known to be a scalar.
%! hides_parts(Value, From: Term): there may be more below it, for which `inner(Value)` stands.
%! listed_constant(Form: Term, Constant): one of the few constants that it can be.
%! under_key(Value, Key, Child: Value): what may stand under a `wanted_key`, or under `every` key.
%! may_be_set(Value, Path): something may stand there.
