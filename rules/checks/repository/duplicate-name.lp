%! duplicate-name (error): two RGDs have one name.
%! why: RGDs are cluster-scoped, so applying the second replaces the first. That is an error within
%!   one folder or one of the configuration's `clusters`. Elsewhere the two may be alternatives,
%!   and it is a warning.
%! stage: repository
%! message name_taken(Name): another RGD is also named `{Name}`
%! label: applying this one replaces the other
%! related first: first named here
%! help: rename one of them, or move an alternative to a folder of its own
%! message name_taken_elsewhere(Name): an RGD in another folder is also named `{Name}`
%! severity: warning
%! label: on one cluster, this one replaces the other
%! related first: first named here
name_clash(name_taken(Name), Rgd, Rival) :- rival(Rgd, name(Name), Rival, certain).
name_clash(name_taken_elsewhere(Name), Rgd, Rival) :- rival(Rgd, name(Name), Rival, possible).

finding(Detail, value(Rgd, "metadata", "name")) :- name_clash(Detail, Rgd, _).
related(Detail, value(Rgd, "metadata", "name"), first, value(Rival, "metadata", "name")) :-
    name_clash(Detail, Rgd, Rival).
