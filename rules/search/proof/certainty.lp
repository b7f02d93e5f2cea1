% What holds of all instances, given that it holds of every stand-in.
%
% A claim is proved unless some model leaves it `unproved`. A check may derive `proved` for a claim
% of its own, `unprovable` to withhold a proof, and `deliberate` for a certain fault that is no
% error.
#program proof.

unproved(Rgd, Claim) :- claimed(Rgd, Claim, _), not proved(Rgd, Claim).
unproved(Rgd, Claim) :- unprovable(Rgd, Claim).
#show unproved(Rgd, Claim) :
    unproved(Rgd, Claim), legal(Rgd), not odd_instance(Rgd), proving, not set_aside(Rgd).
#show deliberate(Rgd, Claim) : deliberate(Rgd, Claim), proving.

loose_gate(Resource, Site) :-
    on_trial(Rgd), active_site(Site, Rgd, Resource, include_when, Expr), not exact(Expr).
unsteady(Resource) :- loose_gate(Resource, _).
unsteady(Resource) :- unsteady_below(Resource).
unsteady_below(Resource) :- unsteady(Other), depends_on(Resource, Other).
% uncounted(Resource): the same for whether a collection has any item.
uncounted(Resource) :- dimension(Resource, _, _, Expr), rough(Expr).
uncounted(Resource) :-
    dimension(Resource, _, _, Expr), conveys(Expr, List), not covered(size(List), all),
    not covered(size(List), order(scalar(int, 0))).
steady_object(Resource) :-
    on_trial(Rgd), active(Resource, Rgd), not unsteady(Resource), not uncounted(Resource).

wavering(Site) :- body_site(Site, Resource, _Expr), unsteady(Resource).
wavering(Site) :- body_site(Site, Resource, _Expr), per_item(Site), uncounted(Resource).
wavering(Site) :- dimension(Resource, _, Site, _), unsteady(Resource).
wavering(Site) :- dimension(Resource, Depth, Site, _), Depth > 0, uncounted(Resource).
wavering(Site) :- condition_of(Resource, Site, _), unsteady_below(Resource).
wavering(Site) :- condition_of(Resource, Site, _), loose_gate(Resource, Other), Other != Site.
wavering(Site) :- active_site(Site, _, _, ready_when, _).
wavering(Site) :- site_reads(Site, _, status, Resource), unsteady(Resource).
steady(Site) :- on_trial(Rgd), active_site(Site, Rgd, _Owner, _Role, _Expr), not wavering(Site).

% stands_for_all(Site): every value that it can give, and every failure, has been seen.
proved(Rgd, stands_for_all(Site)) :-
    claimed(Rgd, stands_for_all(Site), _), steady(Site), site(Site, _Owner, _Role, Expr),
    exact(Expr), not unevaluated(Site).
unevaluated(Site) :-
    steady(Site), runs(Site, Env), site(Site, _Owner, _Role, Expr), not fails_in(Expr, Env),
    not evaluates(Expr, Env, _).

% may_dodge(Expr, Operand): an instance may skip or absorb the operand where its stand-in does not.
may_dodge(Expr, Operand) :-
    weighed(Expr), lazy(Expr, Position), operand(Expr, Position, Operand),
    operand(Expr, _Position, Other), Other != Operand, tested(Other), not exact(Other).
may_dodge(Macro, Body) :- weighed(Macro), quantifier(Macro, Body, _), not exact(Body).
may_dodge(Expr, Operand) :-
    lazy(Expr, Position), Position > 0, operand(Expr, Position, Operand), operand(Expr, 0, First),
    rough(First), not call(Expr, "cel.bind", _, _).
may_dodge(Macro, Body) :-
    macro(Macro, _, _, _), not binder(Macro), operand(Macro, 0, Range), varies_unseen(Range),
    operand(Macro, Position, Body), Position > 0.

surely_blamed(Site, Expr, Env) :-
    steady(Site), blamed(Site, Expr, Env), site(Site, _Owner, _Role, Expr).
surely_blamed(Site, Operand, OperandEnv) :-
    surely_blamed(Site, Expr, Env), spoils(Operand, OperandEnv, Expr, Env),
    not may_dodge(Expr, Operand).

% fails_alike(Expr, Env): if it fails on the stand-in, it does on the instance.
fails_alike(Expr, Env) :- surely_blamed(_, Expr, Env), not rough(Expr).
fails_alike(Expr, Env) :-
    raises(Expr, Env, error(mistyped)), weighed(Expr), operation(Expr, _Function, _Arity),
    same_type(Operand) : operand(Expr, _Position, Operand).
exact_second(Expr, Env, Function, Number) :-
    weighed_call(Expr, Function), operand(Expr, 1, Operand), exact(Operand),
    evaluates(Operand, Env, scalar(int, Number)).
fails_alike(Expr, Env) :- exact_second(Expr, Env, ("_/_"; "_%_"), 0).
fails_alike(Expr, Env) :- exact_second(Expr, Env, "_[_]", Index), Index < 0.

% inevitable(Place): the instance goes wrong there, unless another fault stops the resource first.
at_issue(Place) :- claimed(_, _, Place).
left_out(Site) :- site(Site, _, status, _), meets_error(Site, _, missing(_, _)).
inevitable(read(Site, Expr, Error)) :-
    at_issue(read(Site, Expr, Error)), surely_blamed(Site, Expr, Env), fails_alike(Expr, Env),
    not left_out(Site).
inevitable(result(Site)) :-
    at_issue(result(Site)), no_json_form(Site), steady(Site), site(Site, _Owner, _Role, Expr),
    same_type(Expr).
about_value(items(Site), Site) :- at_issue(items(Site)).
about_value(gives(Site, Value), Site) :- at_issue(gives(Site, Value)).
inevitable(Place) :-
    about_value(Place, Site), hazard(_, _, Place), steady(Site), site(Site, _Owner, _Role, Expr),
    exact(Expr).
inevitable(flaw(Flaw)) :-
    at_issue(flaw(Flaw)), meets_flaw(_, Flaw, _), template_flaw(Resource, Flaw, _),
    steady_object(Resource).

surely_written(written(Site, Target, Keyword), Expr) :-
    at_issue(written(Site, Target, Keyword)), refused(Site, Target, Keyword),
    site(Site, Resource, _Role, Expr), steady_object(Resource).
inevitable(Place) :- surely_written(Place, Expr), exact(Expr).
inevitable(written(Site, Target, Keyword)) :-
    surely_written(written(Site, Target, Keyword), Expr), reads_input(Expr, Input),
    input(Input, _Rgd, Field, _Sample, _Grade), yes = @never_suits(Target, Field).
inevitable(written(Site, Target, Keyword)) :-
    at_issue(written(Site, Target, Keyword)), checked(Site, Target, Expr), has_type(Expr, string),
    site(Site, Resource, _Role, _Expr), intends(Resource, _), steady_object(Resource),
    yes = @never_fits(Target, Expr).
inevitable(written(Site, Target, Keyword)) :-
    surely_written(written(Site, Target, Keyword), Expr), about_type(Keyword), same_type(Expr).
inevitable(written(Site, Target, "required")) :-
    surely_written(written(Site, Target, "required"), Expr), same_type(Expr),
    not writes(Site, Target, scalar(string, "")).

% spelt_by(Resource, Part, How): two objects with one `How` agree in the part if their stand-ins do.
spelt_by(Resource, Part, Expr) :-
    identity_part(Resource, Part, site(Site)), not per_item(Site), site(Site, _Owner, _Role, Expr).
spelt_by(Resource, Part, exactly) :-
    identity_expr(Resource, Part, Expr), exact(Expr), not borrows(Resource, Part).
spelt_by(Resource, Part, exactly) :-
    identity_part(Resource, Part, value(_)), not borrows(Resource, Part).
spelt_by(Resource, Part, value(Value)) :- identity_part(Resource, Part, value(Value)).
spelt_by(Resource, namespace, (exactly; nowhere)) :-
    steady_object(Resource), resource_schema(Resource, _, cluster).
spelt_by(Resource, namespace, instance) :-
    identity_part(Resource, namespace, value(_)), borrows(Resource, namespace).
spelt_by(Resource, namespace, instance) :-
    identity_expr(Resource, namespace, Expr), reads_input(Expr, Input),
    instance_namespace(_, Input).
borrows(Resource, namespace) :- lacks_namespace(Resource, _).
fixed_items(Resource) :- steady_object(Resource), exact(Expr) : dimension(Resource, _, _, Expr).

inevitable(identity(Resource, earlier)) :-
    at_issue(identity(Resource, earlier)), claimant(Object, Resource), claimant(Object, Other),
    Other != Resource, fixed_items(Resource), fixed_items(Other),
    spelt_by(Resource, name, Name), spelt_by(Other, name, Name),
    spelt_by(Resource, namespace, Namespace), spelt_by(Other, namespace, Namespace).
% Two that are spelt alike collide even if another fault hides it from this instance.
inevitable(identity(Resource, earlier)) :-
    at_issue(identity(Resource, earlier)), spelt_by(Resource, name, Name), Name != exactly,
    spelt_by(Other, name, Name), Other != Resource, active(Resource, Rgd), active(Other, Rgd),
    resource_kind(Resource, Version, Kind), resource_kind(Other, Version, Kind),
    spelt_by(Resource, namespace, Namespace), spelt_by(Other, namespace, Namespace),
    Namespace != exactly, steady_object(Resource), steady_object(Other),
    intends(Resource, _), intends(Other, _).
inevitable(identity(Resource, items)) :-
    at_issue(identity(Resource, items)), collides(Resource, items), fixed_items(Resource),
    spelt_by(Resource, name, exactly), spelt_by(Resource, namespace, (exactly; instance)).
inevitable(namespace(Resource)) :-
    at_issue(namespace(Resource)), homeless(Resource), steady_object(Resource),
    exact(Expr) : identity_expr(Resource, namespace, Expr).

proved(Rgd, Fault) :- claimed(Rgd, Fault, Place), inevitable(Place).
