%! run_rgd(Rgd: Document, Name): an RGD, and its name.
%! run_crd(Crd: Document): a CRD.
%! run_crd_label(Crd: Document, Key: Name, Text): one of its labels.
%! run_kind(Document, Group: Text, Kind, Plural: Name): what it defines.
%! run_together(Document, Circle: Term): it is applied with the others of this folder or cluster.
%! run_built(Document): it is in the output of a build, which is a cluster of its own.
%! run_context(Rgd: Document): it belongs to the project, but was not named for the run.
%! run_refused(Rgd: Document): kro refuses it.
%! run_provider(Rgd: Document, Position, Provider: Document, Use: Spot): a kind of another RGD that it uses, and the first use.
%! rival(Rgd: Document, Claim: Word, Rival: Document, Odds: Word): an earlier document claims the same name, kind or plural; the clash is `certain` or `possible`.
%! kind_rival(Rgd: Document, What: Text, Name, Rival: Document, Odds: Word): the same for a `"kind"` or `"plural"`, unless another claim explains it.
