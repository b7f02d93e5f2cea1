%! privileged-container (error): a container is privileged, or an instance can make it so.
%! why: a privileged container has the rights of root on its node.
%! message always: this container is privileged
%! message chosen(Field): `{Field:name}` can make this container privileged
%! related field: declared here

flag(Flag) :- container(_, Container), value_at(Container, "securityContext.privileged", Flag).
may_be_on(Flag) :- flag(Flag), may_equal(Flag, true), not equals(Flag, true).
may_be_on(Flag) :- flag(Flag), open_ended(Flag).
chooses(Field, Flag) :- may_be_on(Flag), influences(Field, Flag), field(Field, _, _), not vague(Flag).

finding(always, Flag) :- flag(Flag), equals(Flag, true).
finding(chosen(Field), Flag) :- chooses(Field, Flag).
related(chosen(Field), Flag, field, Field) :- chooses(Field, Flag).
undecided(always, Flag) :- may_be_on(Flag), not chooses(_, Flag).
