%! chosen-rbac-subject (error): an instance can choose who gets a role, or which role it is.
%! why: kro creates the binding with its own rights, so Kubernetes' guard against granting more than
%!   one holds does not apply to whoever creates the instance.
%! message chosen(Field, What): `{Field:name}` can choose {What}
%! related field: declared here
%! help: bind a ServiceAccount of the instance's own namespace, or give the field an `enum`
%! message open(What): an instance can choose {What}

binding(Binding) :- template(Binding, ("RoleBinding"; "ClusterRoleBinding")).
subject(Subject) :- binding(Binding), value_at(Binding, "subjects[*]", Subject).

% The name of an account that this RGD creates gives the instance no say.
own_account(Name) :- template(Account, "ServiceAccount"), flows_to(read(Account, "metadata"), Name).

decides("who gets the role", Value) :-
    subject(Subject), value_at(Subject, ("name"; "namespace"; "kind"), Value), not own_account(Value).
decides("the role", Value) :-
    binding(Binding), value_at(Binding, "roleRef.name", Value), not own_role(Value).
own_role(Name) :- template(Role, ("Role"; "ClusterRole")), flows_to(read(Role, "metadata"), Name).

chooses(Field, What, Value) :-
    decides(What, Value), flows_to(Field, Value), spec_field(Field), not field_marker(Field, "enum", _).
finding(chosen(Field, What), Value) :- chooses(Field, What, Value), not vague(Value).
undecided(open(What), Value)        :- chooses(_, What, Value), vague(Value).
related(chosen(Field, What), Value, field, Field) :- chooses(Field, What, Value).
