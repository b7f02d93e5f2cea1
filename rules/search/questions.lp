% Questions about whole objects. Python judges the object of each trial, which is a way to pick the
% inputs that a question turns on. These rules say which trial an instance is.
#program search.

off_trial(Trial) :-
    question_trial(Trial, Question), varied(Question, Input), repicked(Input),
    not trial_pick(Trial, Input, _).
off_trial(Trial) :- trial_pick(Trial, Input, Value), not picks(Input, Value).

is_tried(Question, judged(Site, Verdict), How) :-
    trial_gives(Trial, Site, Verdict, How), question_trial(Trial, Question), not off_trial(Trial).
judged(Rgd, Question, Place, How) :-
    is_tried(Question, Place, How), object_question(Question, _, Resource), intends(Resource, _),
    active(Resource, Rgd).

value_needed(Expr) :- question_use(_, Site, _), site(Site, _Owner, _Role, Expr).

masked(Place) :-
    is_tried(Question, Place, _), object_question(Question, _, Resource), unrendered(Resource).

% The instance is the one before the edit.
edit_meets(Rgd, Question, edited(Site, Change), Harm) :-
    trial_edit(Trial, Site, Change, Harm), question_trial(Trial, Question), not off_trial(Trial),
    object_question(Question, _, Resource), renders(Resource, _), active(Resource, Rgd).
