% What only some releases allow is a finding under the others, and names those that allow it.
finding(Detail, Place) :- needs(Feature, Detail, Place), not enabled(Feature).
accepted_by(Detail, Place, Release) :-
    needs(Feature, Detail, Place), not enabled(Feature), supports(Release, Feature).
