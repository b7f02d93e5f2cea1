%! invalid-name (warning): some valid instance makes a name, namespace or label invalid.
%! why: Each kind has its own syntax and length for names. An instance's own name may hold dots and
%!   start with a digit, which a Service's may not, and with a suffix it can be too long for a
%!   label.
%! stage: search
%! needs: writes, identities, proof
%! message misspelt_name(Culprit): {Who} {Effect}: {Detail}
%! label: the text comes from here
%! related also: and here
%! help: {Outcome}
%! help otherwise: limit the field with an anchored `pattern` and a `maxLength`, or clean the text
%!   first
%! says blank: {Who} {Effect}: `{Field}` defaults to the empty string, and {Detail}
%! help blank: give the field another default, or fall back on another text when it is empty
%! help unmarkable: the instance's `metadata` takes no markers: clean or shorten the text first
%! message flawed_name(Flaw): {Who} {Effect}: {Detail}
%! label: no instance can change this
%! help: {Outcome}
%! message empty_namespace(Homeless): {Who} {Effect}: `{Resource}` has no
%!   namespace
%! label: this may be empty
%! help: {Outcome}
%! help: a cluster-scoped instance has no namespace of its own to stand in
#program search.

% The names that one free field goes into are one fault.
asks_origin(Site) :- refused(Site, _, Keyword), about_name(Keyword).
several_origins(Site) :- origin(Site, One), origin(Site, Other), One != Other.
sole_origin(Site, Field) :- origin(Site, Field), not several_origins(Site).
name_culprit(Site, Field) :- sole_origin(Site, Field).
name_culprit(Site, Expr) :-
    asks_origin(Site), site(Site, _Owner, _Role, Expr), not sole_origin(Site, _).

misspells(Rgd, Site, misspelt_name(Culprit), written(Site, Target, Keyword)) :-
    refused(Site, Target, Keyword), about_name(Keyword), name_culprit(Site, Culprit),
    active_site(Site, Rgd, _Owner, _Role, _Expr).
hazard(Rgd, Fault, Place) :- misspells(Rgd, _, Fault, Place).

% A plain word suits any name, so a name that it spoils is at fault itself.
far_fetched(Rgd, Fault, Place) :- misspells(Rgd, Site, Fault, Place), invented(Site, made_up).

hazard(Rgd, flawed_name(Flaw), flaw(Flaw)) :- meets_flaw(Rgd, Flaw, Keyword), about_name(Keyword).
hazard(Rgd, empty_namespace(Resource), namespace(Resource)) :-
    homeless(Resource), active(Resource, Rgd).
