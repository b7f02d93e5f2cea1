%% What checks derive
%! unseen(Detail, Place): a finding, where the vocabulary says less than all of an RGD.

%% What policies ask
%! path_route(Path, Route: Number): a path that a policy names, as a trail that starts at 0.
%! route_from(Route: Number, Trail: Term): a first step is taken from the values at the end of a trail, or from `anywhere`.
%! examined_at(Trail: Term): the same for a question about what a value is.
%! looked_at(Value): such a question may be asked of it.
%! starts_route(Value, Route: Number): that first step is taken from it.
%! absence_asked(Path, First: Number): `absent` is wanted for it, whose first step is that route.
%! trail_step(Next: Term, Earlier: Term, Key): a step that some policy takes; `every` is `[*]`. Trails start at each `resource`, `status`, `pod` and `container`.
%! sources_asked(Which: Word): `reads`, if some policy can tell one `read(Resource, Key)` from another.
%! test_asked(Test: Word, Text): some policy gives this to `matches` or to `starts_with`.

%% For any one instance
%! can_equal(Value, Constant): `may_equal`, or `its_value(Value)` alone if it is open-ended.
%! can_hold(Value, Key, Child: Value): `entry`, with `its_key(Child)` for a key that is not known.
%! can_match(Text: Term, Pattern: Text): `matches`, which anything unsettled may.
%! can_start(Text: Term, Prefix: Text): the same for `starts_with`.
%! can_be(Constant): some value or key can be it.
%! shaped_as(Value, Type: Word): it is a `string`, `int`, `double`, `bool`, `list` or `map`.
%! spelt_with(Value, Piece: Start): a literal text or a field that goes into it.
%! apart_from(Member: Value, Key): a place under `any` key does not stand for what is under this one.

%% Nested RGDs
%! supplies(Resource, Value, Field): a value of a nested instance becomes this field of it.
%! lent(Rgd): it was not named, and is there because it is nested in one that was.
%! handed(Given: Value, Value): what an RGD writes into an instance of such a one decides a value of it.
%! handed_below(Given: Value, Value): it decides that value, or one below it.
%! confined(Rgd, Field): the field is absent, or has a `given_constant`.
%! given_constant(Field, Constant): an outer RGD can give it this, or leave it to this default.
%! not_always_given(Field): an outer RGD may leave it out.

%% What is written
%! written(Value, Owner, Shape: Word): a `scalar`, `mapping`, `list`, `null` or `expression` in a template or a status.
%! written_entry(Value, Key, Child: Value): one directly below it.
%! stored_as(Value, How: Word): the server stores it as `written`, or so `unless_empty`, or `extended` by more members. Stated only for a resource that is read.
%! written_site(Value, Site): the string of such an expression.
%! room_for_pods(Value): an expression in a custom resource, outside its `metadata`, at or below which the schema names `containers` or takes any key.
%! written_constant(Id: Place, Constant): the value of a written scalar, or of a literal in an expression.
%! leading_text(Expr, Text): an interpolation or a `format` starts with this literal text.
%! joined_text(Expr, Text): an interpolation has this literal text.
%! instance_root(Rgd, Field): its instance as a whole.
%! free_form(Field): it keeps unknown fields.

%% Forms
%! gives(Giver: Term, Form: Term): for some instance, a written value, field, expression or variable is this; `forms.lp` lists the forms.
%! has_part(Form: Term, Key, Giver: Term): what stands under the key.
%! opaque(Form: Term, From: Term): there may be more in it, which comes from there.
%! takes_form(Value, Form: Term): a place in an expression's result may have the form.
%! keyed_member(Value, Key, Member: Value): the place under a known key of one.
%! known_key(Value, Key): one of its forms names the key.
%! unkeyed_member(Value, Member: Value): the place under all its other keys.
%! on_trail(Value, Trail: Term): a policy may get to it by that trail.
%! any_expression(Expr): a node of any expression.
%! way(Expr, Way: Word, Operand: Expr): what becomes of a call's operand, by its `effect`; a branch that is never taken has none.
%! made_from(Expr, Operand: Expr): a computed result shows something of the operand.
%! whole_form(Giver: Term, Form: Term): a form of such an operand, or of a part of it.
%! consults(Expr, Source): it reads the source, even if only to decide.
%! form_source(Form: Term, Source: Term): the form's own data comes from there; its parts have theirs.
%! is_relay(Source: Term): it stands for a key of a nested RGD's status, and is no source itself.
%! computed(Expr): its result is not looked into.
%! selected_key(Expr, Key): the key that a selection names, unescaped.
%! by_key(Expr, Operand: Expr, Key): it gives what stands under a constant key of the operand.
%! selects_from(Expr, Form: Term, Key): the same, with a form of the operand.
%! map_pair(Expr, Key: Expr, Member: Expr): an entry of a map literal.
%! in_cycle(Resource): it depends on itself, directly or not.
%! traced_as(Resource, Name: Term): what stands for a resource that is read, and is in no cycle, in `read(Resource, Key)`.
%! top_level_key(Resource, Key): a key that such a resource may have.
%! flat_type(Type): a scalar type.

%% Places
%! has_form(Value, Form: Term): a form that the place really has, so not `nothing` or a mark.
%! below(Value, Key, Member: Value): a place in a result, also one that only a trail gave it.
%! may_be_omitted(Expr): its result may be that of `omit()`.
%! trail_from(Value, Key, Next: Term): a path of some policy goes on from the value by this key.
%! may_move(Value): a written item after one that may be omitted.
%! shifts(Value): it may move, or be omitted so that the next takes its place.
%! doubtful(Value): it may be missing from what holds it.
%! formless(Value): its expression can only fail, or could not be read.
%! place_type(Value, Type): a type that its expression or its field gives it.
%! flat_place(Value): that is a scalar type.
%! may_hold_parts(Value): it is not known to be a scalar.
%! listed_constant(Form: Term, Constant): one of the few constants that it can be.
