% What checks derive, and what follows from it.

#defined finding/2.
#defined related/4.
#defined hint/3.
#defined candidate/3.
#defined edit/4.
#defined choice/2.
#defined cycle_step/3.
#defined needs/3.
#defined enabled/1.
#defined supports/2.

% What only some releases allow is a finding under the others, and names those that allow it.
finding(Detail, Place) :- needs(Feature, Detail, Place), not enabled(Feature).
accepted_by(Detail, Place, Release) :-
    needs(Feature, Detail, Place), not enabled(Feature), supports(Release, Feature).
