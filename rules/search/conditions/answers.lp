% The answer to a condition on an object: some instance fails it, or none can.
#program search.

hazard(Rgd, fails_condition(Question), Place) :-
    judged(Rgd, Question, Place, How), How != undecided.

#program proof.

to_hold(Question, Resource) :- claimed(_, holds(Question), _), object_question(Question, _, Resource).

% wants(Question, Expr, Use): the answer turns on this much of the node's value. A use is an aspect
% that `coverage.lp` lists, `present`, or `below(Key, Use)`, `first(Use)`, `each(Use)`,
% `keyed(Use)`, `sized(Use)` or `tied(Side, Use)`.
wants(Question, Expr, Use) :-
    to_hold(Question, _), question_use(Question, Site, Use), site(Site, _Owner, _Role, Expr).
wants(Question, Operand, Inner) :-
    wants(Question, Expr, Use), pulled_back(Expr, Use, Operand, Inner).
passes_on(Expr) :- draws_on(Expr, _, passed).
wants(Question, Other, Use) :- wants(Question, Expr, Use), draws_on(Expr, Other, passed).
wants(Question, Other, Use) :-
    wants(Question, Expr, _), passes_on(Expr), draws_on(Expr, Other, Use), Use != passed.

% wanted(Question, What, Use): the same of an input, or of what else a node conveys.
last_node(Question, Expr, Use) :-
    wants(Question, Expr, Use), not passes_on(Expr), not pulled(Expr, Use).
wanted(Question, What, Use) :- last_node(Question, Expr, Use), conveys(Expr, What).
wanted(Question, Input, Use) :-
    to_hold(Question, Resource), question_use(Question, namespace, Use), active(Resource, Rgd),
    instance_namespace(Rgd, Input).
wanted(Question, What, step(optional, Key)) :- wanted(Question, What, below(Key, _)).
wanted(Question, Child, Use) :-
    wanted(Question, What, below(Key, Use)), holds_member(What, Key, Child).
wanted(Question, What, Use) :- wanted(Question, What, tied(_, Use)).
wanted(Question, size(What), Use) :- wanted(Question, What, sized(Use)).
% The one item that matters can be moved to the front, unless something reads items by position.
wanted(Question, List, step(optional, scalar(int, 0))) :- wanted(Question, List, first(_)).
wanted(Question, Item, Use) :-
    wanted(Question, List, first(Use)), holds_member(List, scalar(int, 0), Item).
wanted(Question, List, all) :- wanted(Question, List, first(_)), steps_into(_, List, _).
wanted(Question, List, all) :-
    wanted(Question, List, first(_)), wanted(Question, List, below(_, _)).
wanted(Question, literal, all) :- wanted(Question, literal, first(_)).
wanted(Question, part(Part), all) :- wanted(Question, part(Part), (first(_); below(_, _))).
% Nothing is known of what stands in a literal with a value of the instance in it.
wanted(Question, literal, all) :- wanted(Question, literal, below(_, _)).
leads_on(below(Key, Use)) :- wanted(_, _, below(Key, Use)).
leads_on(sized(Use)) :- wanted(_, _, sized(Use)).
leads_on(first(Use)) :- wanted(_, _, first(Use)).
leads_on(tied(Side, Use)) :- wanted(_, _, tied(Side, Use)).
leads_on(present; unseen).

% unseen_by_trials(Question): an instance may be judged otherwise than its stand-in.
unseen_by_trials(Question) :- last_node(Question, Expr, _), rough(Expr).
unseen_by_trials(Question) :-
    wanted(Question, What, Use), not leads_on(Use), not covered(What, all), not covered(What, Use).
% A member of a free-form value may be null, which no trial is.
unseen_by_trials(Question) :-
    wanted(Question, Input, present), input(Input, _, Field, _, _), untyped_field(Field).
unseen_by_trials(Question) :- wants(Question, Expr, _), evaluates(Expr, _, open(_)).
unseen_by_trials(Question) :- wants(Question, Expr, _), cut_short(Expr).
unseen_by_trials(Question) :-
    wants(Question, Expr, Use), pulled(Expr, Use), raises(Expr, _, error(_)).

% The trials must have varied each input that the strings read.
feeds(Question, Expr) :- wants(Question, Expr, Use), not pulled(Expr, Use).
feeds(Question, Other) :- feeds(Question, Expr), draws_on(Expr, Other, _).
fed_by(Question, Input) :- feeds(Question, Expr), conveys(Expr, Input).
fed_by(Question, Input) :-
    feeds(Question, Expr), steps_into(Expr, Parent, Key), holds_member(Parent, Key, Input).
fed_by(Question, Input) :- wanted(Question, Input, _).
unseen_by_trials(Question) :-
    fed_by(Question, Input), alternative(Input, _, _, _), not varied(Question, Input).

% There is no object to judge if the resource is surely skipped, or a string surely fails.
no_object(Question) :-
    to_hold(Question, Resource), steady_object(Resource), not intends(Resource, _).
no_object(Question) :-
    to_hold(Question, _), question_reads(Question, Site), site(Site, _Owner, _Role, Expr),
    fails_in(Expr, top), not rough(Expr).

proved(Rgd, holds(Question)) :-
    claimed(Rgd, holds(Question), _), tried_in_full(Question), not unseen_by_trials(Question),
    not is_tried(Question, _, _).
proved(Rgd, holds(Question)) :- claimed(Rgd, holds(Question), _), no_object(Question).
