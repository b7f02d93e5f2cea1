% A fault that every candidate instance meets is certain only if the candidates stand for all.

% claim(Place, Keyword): the kind of the fault's place, and for `written` the keyword that it breaks.
#defined claim/2.
% claimed(Site, Field, Text): a string that the fault is about, and the template field that it fills.
#defined claimed/3.
% approximate(Site): some instance may take it, or a condition of the RGD, down an untried path.
#defined approximate/1.
% untried_values(Site): a field that flows into it has values that are no candidates.
#defined untried_values/1.
% cut_short(Count): a limit left that many parts of the RGD unsearched.
#defined cut_short/1.
% among_items(Resource): one of the colliding resources is a collection.
#defined among_items/1.

about_values :- claim(pair, _).
about_values :- claim(written, Keyword), Keyword != "type", Keyword != "required".

% One expression gives both resources one text, whatever its fields hold.
same_in_both(Site) :-
    claim(pair, _), not among_items(_),
    claimed(Site, Field, Text), claimed(Other, Field, Text), Site != Other.

doubtful :- cut_short(_).
doubtful :- approximate(_).
doubtful :- about_values, untried_values(Site), not same_in_both(Site).
