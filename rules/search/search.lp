% How the models are searched.
%
% The place of a `hazard` or a `conjecture` says what a replay must see, and is one of
%   read(Site, Expr, Error)          the node meets `no_key`, `no_index`, `mistyped` or `failed`
%   gives(Site, Value)               the string puts this scalar into an object
%   result(Site)                     the value has no JSON form
%   items(Site)                      the collection is too large
%   written(Site, Target, Keyword)   the API server refuses the value
%   judged(Site, Verdict)            the judge of a question refuses the whole object
%   edited(Site, Change)             the change has an object refused, or renames it
%   flaw(Flaw)                       it refuses the template's own text
%   namespace(Resource)              the object has no namespace
%   identity(Resource, With)         it collides with an `earlier` resource, or among its `items`
%   mention(Resource, Via, Skipped)  the resource is skipped, since it mentions `Via`
%   pitfall(At, Resource, Name)      what `search/pitfalls.py` shows under that name
%   condition(Resource)              its `includeWhen` is false
#program search.

meets(Rgd, Fault, Place, warning) :-
    hazard(Rgd, Fault, Place), legal(Rgd), not odd_instance(Rgd),
    not excused(Rgd, Fault, Place), not masked(Place).
meets(Rgd, Fault, Place, note) :-
    hazard(Rgd, Fault, Place), legal(Rgd), shown_severity(note), not masked(Place).
meets(Rgd, Fault, Place, conjecture) :-
    conjecture(Rgd, Fault, Place), legal(Rgd), not odd_instance(Rgd).
meets(Rgd, Fault, Place, note) :- hazard_without_spec(Rgd, Fault, Place).

excused(Rgd, Fault, Place) :- far_fetched(Rgd, Fault, Place), not beyond_hope(Place).
beyond_hope(written(Site, Target, Keyword)) :-
    hopeless(Site, Target), refused(Site, Target, Keyword).
% The API server never sees an object that cannot be rendered.
masked(written(Site, Target, Keyword)) :-
    refused(Site, Target, Keyword), site(Site, Resource, _Role, _Expr), unrendered(Resource).
masked(flaw(Flaw)) :- template_flaw(Resource, Flaw, _), unrendered(Resource).

refutes(Rgd, all_illegal) :- legal(Rgd), not odd_instance(Rgd).
% Most RGDs have an instance that meets no fault, and then nothing is to be proved.
imperilled(Rgd) :- hazard(Rgd, _Fault, Place), not edit_meets(Rgd, _, Place, _).
imperilled(Rgd) :- troubled(Rgd, _).
refutes(Rgd, all_faulty) :- legal(Rgd), not odd_instance(Rgd), not imperilled(Rgd).

origin(Site, @made_from(Site)) :- asks_origin(Site).
graded(Field, Input, Value, plain) :- origin(_, Field), input(Input, _Rgd, Field, Value, plain).
graded(Field, Input, Value, Grade) :-
    origin(_, Field), input(Input, _Rgd, Field, _Sample, _Grade),
    input_candidate(Input, Value, Grade, _), Grade = (plain; made_up).
invents(Field, Grade) :- graded(Field, Input, Value, Grade), input_value(Input, Value).
invents(Field, text) :-
    graded(Field, Input, scalar(string, Text), _), input_value(Input, scalar(string, Text)).
invented(Site, How) :- origin(Site, Field), invents(Field, How).

% The solver is steered by assuming these. An RGD that is set aside has no choices left, and so
% costs it no decisions.
{ surveying; witnessing; sharing; required_only; proving }.
seeking :- witnessing.
seeking :- sharing.
{ set_aside(Rgd) } :- searched_rgd(Rgd, _, _).
:- set_aside(Rgd), repicked(Input), input(Input, Rgd, _Field, _Sample, _Grade).
:- required_only, repicked(_).
:- required_only, assumed_false(Expr, Env), not denies(Expr, Env, _).

examined(Rgd) :- searched_rgd(Rgd, _, _), not set_aside(Rgd), not seeking, not proving.
#show meets(Rgd, Fault, Place, Severity) : meets(Rgd, Fault, Place, Severity), examined(Rgd).
#show refutes(Rgd, Fault) : refutes(Rgd, Fault), legal(Rgd), examined(Rgd), surveying.
#show yields_to(Rgd, Fault, Claim) : yields_to(Rgd, Fault, Claim), examined(Rgd), surveying.
#show (Rgd, picks(Input, Value)) : picks(Input, Value), input(Input, Rgd, _Field, _Sample, _Grade),
    seeking.
#show (Rgd, advice(Fault, Place, Name)) : advice(Rgd, Fault, Place, Name), seeking.

% A survey takes fewer models if each meets as many faults as it can.
#heuristic meets(Rgd, Fault, Place, Severity) : surveying. [1, true]

% The smallest witness tends to trip over another fault first. So a witness has ordinary values if
% it can, then meets as few other faults as it can, and only then is as small as it can be.
% Within a tier the order is that of the text, so that the other RGDs of a batch decide nothing.
trouble(Rgd, Expr, Site) :-
    meets_error(Site, Expr, error(_)), active_site(Site, Rgd, _Owner, _Role, _Expr).
trouble(Rgd, Expr, Site) :- stalls(Rgd, Site, Expr, _Target, _Key).
trouble(Rgd, Site, result) :- no_json_form(Site), active_site(Site, Rgd, _Owner, _Role, _Expr).
trouble(Rgd, Resource, With) :- collides(Resource, With), active(Resource, Rgd).
trouble(Rgd, Resource, namespace) :- homeless(Resource), active(Resource, Rgd).
% A string shows only its first error, so a second attempt at a witness assumes this false.
crowded(Site) :-
    troubled_site(Rgd, Site), 2 <= #count { Expr : trouble(Rgd, Expr, Site) }.

% No two preferences of an RGD share a level, or the solver's history would choose between them. A
% level is its own priority too, for atoms that the solver finds equivalent and merges. `@turn`
% counts an RGD's resources, strings and nodes up to 4000, and `input_turn` its inputs up to 500.
troubled(Rgd, Id) :- trouble(Rgd, Id, _Site).
troubled_site(Rgd, Site) :- trouble(Rgd, _Id, Site), site(Site, _Owner, _Role, _Expr).
troubled_write(Rgd, Site) :- refused(Site, _, _), active_site(Site, Rgd, _Owner, _Role, _Expr).
#heuristic assumed_false(Expr, Env) : seeking. [32001@32001, false]
#heuristic odd_instance(Rgd) : seeking. [32000@32000, false]
#heuristic troubled(Rgd, Id) : witnessing, Level = 28000 + @turn(Rgd, Id). [Level@Level, false]
#heuristic troubled_site(Rgd, Site) : witnessing, Level = 24000 + @turn(Rgd, Site).
    [Level@Level, false]
#heuristic troubled_write(Rgd, Site) : witnessing, Level = 20000 + @turn(Rgd, Site).
    [Level@Level, false]
#heuristic picks(Input, Value) :
    alternative(Input, Value, _Grade, Rank), input_turn(Input, Turn), seeking,
    Level = Rank * 500 + Turn.
    [Level@Level, false]
