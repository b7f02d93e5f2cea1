%! constraint-violation (warning): some valid instance makes a value break its target's enum,
%!   bounds, length, pattern, item count or `required`, or a rule across an object's fields.
%! why: kro compares only types when it builds an RGD. The rest of a kind's schema is first checked
%!   when the object is applied, and the API server then refuses it.
%! stage: search
%! needs: writes, proof
%! message broken_constraint(Expr, Target): {Who} {Effect}: {Detail}
%! label: the value comes from here
%! related also: and here
%! help: {Outcome}
%! help otherwise: give the instance's field the same limits, so that such an instance is refused at
%!   once
%! help unmarkable: the instance's `metadata` takes no markers: make the value fit first, or use a
%!   `spec` field
%! message lacks_required(Expr): {Who} {Effect}: {Detail}
%! label: the value comes from here
%! related also: and here
%! help: {Outcome}
%! help: give the instance's field a default, or require it too, which is a breaking change
%! message broken_rule(Site): {Who} {Effect}: {Detail}
%! label: this value is part of it
%! related also: and here
%! help: {Outcome}
%! help: make the values agree in the template, or give the instance's schema a `validation` rule
%! message flawed_template(Flaw): {Who} {Effect}: {Detail}
%! label: no instance can change this
%! help: {Outcome}
#program search.

breaks_constraint(Rgd, Site, broken_constraint(Expr, Target), written(Site, Target, Keyword)) :-
    refused(Site, Target, Keyword), not about_type(Keyword), not about_name(Keyword),
    Keyword != "required", active_site(Site, Rgd, _Owner, _Role, Expr).
breaks_constraint(Rgd, Site, lacks_required(Expr), written(Site, Target, "required")) :-
    refused(Site, Target, "required"), active_site(Site, Rgd, _Owner, _Role, Expr).
hazard(Rgd, Fault, Place) :- breaks_constraint(Rgd, _, Fault, Place).

% That free text or an unbounded number can miss a constraint is true of nearly every RGD.
asks_origin(Site) :- breaks_constraint(_, Site, _, _).
far_fetched(Rgd, Fault, Place) :- breaks_constraint(Rgd, Site, Fault, Place), invented(Site, _).
far_fetched(Rgd, Fault, written(Site, Target, Keyword)) :-
    breaks_constraint(Rgd, Site, Fault, written(Site, Target, Keyword)), writes(Site, Target, Text),
    input(Item, Rgd, _Field, Text, plain), input_cell(_, _, Item), input_value(Item, Text).

hazard(Rgd, flawed_template(Flaw), flaw(Flaw)) :-
    meets_flaw(Rgd, Flaw, Keyword), not about_name(Keyword).

% A value that its own place refuses has its finding already.
refuses_a_part(Question) :- question_reads(Question, Site), refused(Site, _, _).
breaks_together(Rgd, Question, Site, judged(Site, Verdict), How) :-
    judged(Rgd, Question, judged(Site, Verdict), How), object_question(Question, admission, _),
    How != undecided, not refuses_a_part(Question).
hazard(Rgd, broken_rule(Site), Place) :- breaks_together(Rgd, _, Site, Place, _).
asks_origin(Site) :- breaks_together(_, _, Site, _, _).
far_fetched(Rgd, broken_rule(Site), Place) :-
    breaks_together(Rgd, _, Site, Place, own), invented(Site, _).
far_fetched(Rgd, broken_rule(Site), Place) :-
    breaks_together(Rgd, _, Site, Place, _), invented(Site, made_up).
