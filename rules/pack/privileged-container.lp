%! privileged-container (error): a container is privileged, or an instance can make it so.
%! why: a privileged container has the rights of root on its node.
%! message always: this container is privileged
%! message chosen(Field): `{Field:name}` can make this container privileged
%! related field: declared here

flag(Flag) :- container(_, Container), value_at(Container, "securityContext.privileged", Flag).
decides(Field, Flag) :- flag(Flag), influences(Field, Flag), field(Field, _, _), not vague(Flag).

forbid(always, Flag, equal(true))        :- flag(Flag), not decides(_, Flag).
forbid(chosen(Field), Flag, equal(true)) :- decides(Field, Flag).
related(chosen(Field), Flag, field, Field) :- decides(Field, Flag).
