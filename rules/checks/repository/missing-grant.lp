%! missing-grant (warning): the repository's roles for kro do not allow what an RGD needs.
%! why: With `rbac.mode: aggregation`, kro may do only what ClusterRoles with the label
%!   `rbac.kro.run/aggregate-to-controller` grant. Without a grant on its instances the RGD stays
%!   inactive; without one on a resource, its instances fail. `kro-logic rbac` prints a whole role.
%! stage: repository
%! needs: roles
%! message request_denied(Plural, Verbs, Rights): no role lets kro {Verbs:choices} `{Plural}`
%! help: add to a ClusterRole of kro's: {Rights:rules}
%! help guessed: no CRD says that the plural is `{Plural}`; if it is not, supply the CRD
%! message role_exceeds(Rights): kro may not create this `{here}`, which gives rights that it lacks
%! help: add to a ClusterRole of kro's: {Rights:rules}
%! message aggregate_denied(Rights): kro may not create a ClusterRole that aggregates others
%! help: add to a ClusterRole of kro's: {Rights:rules}
%! message bind_denied(Rights): kro may not bind this role, unless it holds all that the role gives
%! help: add to a ClusterRole of kro's: {Rights:rules}

% Templates of one kind share a finding, at the first that lacks something.
first_lacking(Rgd, Group, Plural, First) :-
    grant_missing(Rgd, Use, request, _), handles(Rgd, Use, _, Group, Plural),
    First = #min { U : grant_missing(Rgd, U, request, _), handles(Rgd, U, _, Group, Plural) }.
lacked_at(First, right(Group, Resource, Verb, any)) :-
    grant_missing(Rgd, Use, request, right(Group, Resource, Verb, _)),
    handles(Rgd, Use, _, Group, Plural), first_lacking(Rgd, Group, Plural, First).

% A message names the status of instances only if nothing else is lacking.
told_resource(Use, Plural) :- lacked_at(Use, right(_, Plural, _, _)), handles(_, Use, _, _, Plural).
told_resource(Use, Status) :-
    status_resource(Use, Status), lacked_at(Use, _),
    Resource = Status : lacked_at(Use, right(_, Resource, _, _)).

choice(verbs(Use), Verb) :- told_resource(Use, Plural), lacked_at(Use, right(_, Plural, Verb, _)).
choice(rights(Use, request), Right) :- lacked_at(Use, Right).
choice(rights(Use, What), Right) :- grant_missing(_, Use, What, Right), What != request.

denial_at(Use, request_denied(Plural, verbs(Use), rights(Use, request))) :-
    told_resource(Use, Plural).
denial_at(Use, role_exceeds(rights(Use, hold))) :- grant_missing(_, Use, hold, _).
denial_at(Use, aggregate_denied(rights(Use, escalate))) :- grant_missing(_, Use, escalate, _).

finding(Detail, value(Use, "kind")) :- denial_at(Use, Detail).
finding(bind_denied(rights(Use, bind)), value(Use, "roleRef", "name")) :-
    grant_missing(_, Use, bind, _).
hint(Detail, value(Use, "kind"), guessed) :- denial_at(Use, Detail), guessed_plural(Use).
