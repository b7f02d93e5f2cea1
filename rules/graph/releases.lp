% What each kro release has, from the differences in `rules/versions/`.

supports(Release, Feature) :- adds(Release, Feature).
supports(Release, Feature) :-
    follows(Release, Earlier), supports(Earlier, Feature), not drops(Release, Feature).

enabled(Feature) :- release_in_use(Release), supports(Release, Feature).
enabled(Feature) :- enabled(gated(Gate, Feature)), enabled(gate(Gate)).
