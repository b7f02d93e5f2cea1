%! unknown-identifier (error): an expression uses a name that is not declared.
%! why: an RGD's expressions see `schema`, the resource ids and their own `forEach` iterators. A
%!   validation rule sees `self` and `oldSelf`. Anything else between `${` and `}` is refused, a
%!   shell's variables included.
%! stage: cel
%! message unknown_identifier(Name): unknown name `{Name}`
%! label: not declared here
%! help literal: if this is meant for a shell, write `${"${{Name}}"}`
%! help type: kro has no type names as values; compare with a value's type, as in `type(x) ==
%!   type("")`
%! help spec: a field of the instance is `schema.spec.{Name}`
%! help instance: the instance is called `schema`, as in `schema.{Name}`
%! help yaml: YAML reads the key `{Name}` as a boolean; quote it where it is declared
%! help each: `each` exists only in the `readyWhen` of a resource with `forEach`
%! help iterator: an iterator exists only in the template of its own resource
%! guess: keep it as text
%! message hyphenated_field(Field, Rest): CEL reads `{Field}-{Rest}` as a subtraction
%! help: write `.{Field}__dash__{Rest}` on an object, or `["{Field}-{Rest}"]` on a map
%! message shell_variable(Name): `${{Name}}` looks like a shell variable, but kro reads it as CEL
%! label: not declared here
%! help: to keep it as text, write `${"${{Name}}"}`, or `${Name}` without braces
%! guess: keep it as text

unknown_name(Expr, Scope, Name) :- undeclared(Expr, Scope, Name), not told_with_other(Expr).

% A namespace such as `math` is reported with its function.
told_with_other(Expr) :-
    undeclared(Expr, _, Name), absent_namespace(Name), operand(Call, 0, Expr), is_method(Call).
told_with_other(Expr) :-
    undeclared(Expr, _, "runtime"), operand(Call, 0, Expr), elsewhere(Call, _, runtime).

% So are the variables of a macro that is misspelt, or has the wrong number of arguments.
misused_macro(Call) :- macro_name(Function), call(Call, Function, member, _Arity).
misused_macro(Call) :- unknown_call(Call, _), call(Call, _Function, member, Arity), Arity > 2.
told_with_other(Expr) :- misused_macro(Call), operand(Call, 1, Expr), undeclared(Expr, _, _).
told_with_other(Expr) :-
    misused_macro(Call), call(Call, _Function, _Style, Arity), Arity > 3, operand(Call, 2, Expr),
    undeclared(Expr, _, _).

told_with_other(Expr) :- shell_misread(Expr).
told_with_other(Part) :- told_with_other(Expr), subexpression(Expr, Part).

told_with_other(First) :- hyphenated(_, First).
finding(hyphenated_field(Field, Name), token(Left)) :-
    hyphenated(Left, First), select(Left, _Operand, Field, _Mode), identifier(First, _Scope, Name).

whole_part(Expr) :- unknown_name(Expr, _, _), site(_Site, _Owner, (template; external_ref), Expr).
whole_part(Expr) :-
    unknown_name(Expr, _, _), operand(Whole, _Position, Expr),
    aggregate(Whole, interpolation, _Size).
whole_part(Expr) :- unknown_name(Expr, _, _), operand(Whole, _Position, Expr), adjacent(Whole).
from_shell(Expr) :- whole_part(Expr), in_capitals(Expr).

finding(shell_variable(Name), Expr) :- unknown_name(Expr, _, Name), from_shell(Expr).
edit(shell_variable(Name), Expr, delimited(Expr), wrap("${\"", "\"}")) :-
    finding(shell_variable(Name), Expr).

stray(Expr, Scope, Name) :-
    unknown_name(Expr, Scope, Name), not from_shell(Expr).
finding(unknown_identifier(Name), Expr) :- stray(Expr, _, Name).

encloses(Expr, Name, Scope) :- stray(Expr, Scope, Name).
encloses(Expr, Name, Outer) :- encloses(Expr, Name, Scope), scope_parent(Scope, Outer).
candidate(unknown_identifier(Name), Expr, Other) :-
    encloses(Expr, Name, Scope), declares(Scope, Other, Binding), Binding != unclear,
    not to_be_renamed(Binding).
to_be_renamed(resource(Resource)) :- malformed_name(Resource, _).
to_be_renamed(iterator(Site)) :- malformed_name(key(Site), _).

candidate(unknown_identifier(Name), Expr, Namespace) :-
    stray(Expr, _, Name), operand(Call, 0, Expr), unknown_call(Call, _), namespace(Namespace, _).

stray_in(Expr, Name, Rgd) :- encloses(Expr, Name, Rgd), rgd(Rgd).
in_text(Expr) :-
    stray(Expr, _, _), operand(Whole, _Position, Expr), aggregate(Whole, interpolation, _Size).
hint(unknown_identifier(Name), Expr, literal) :- stray(Expr, _, Name), in_text(Expr).
% A name that the RGD has elsewhere was meant as an expression.
meant_as_cel(Expr) :- hint(unknown_identifier(_), Expr, (spec; instance; each; iterator; yaml)).
meant_as_cel(Expr) :-
    stray_in(Expr, Name, Rgd), resource(Resource, Rgd, _Id), malformed_name(Resource, Name).
edit(Detail, Expr, delimited(Expr), wrap("${\"", "\"}")) :-
    stray(Expr, _, Name), Detail = unknown_identifier(Name), in_text(Expr), not meant_as_cel(Expr).
hint(unknown_identifier(Name), Expr, type) :- stray_in(Expr, Name, _), type_name(Name).
hint(unknown_identifier(Name), Expr, spec) :-
    stray_in(Expr, Name, Rgd), instance_schema(Rgd, Root),
    property(Root, "spec", Spec), property(Spec, Name, _Child).
hint(unknown_identifier(Name), Expr, instance) :-
    stray_in(Expr, Name, _), Name = ("spec"; "metadata").
hint(unknown_identifier("each"), Expr, each) :- stray_in(Expr, "each", _).
hint(unknown_identifier(Name), Expr, iterator) :-
    stray_in(Expr, Name, Rgd), resource(Resource, Rgd, _Id), iterator(_, Resource, Name).
hint(unknown_identifier(Name), Expr, yaml) :-
    encloses(Expr, Name, Scope), yaml_boolean(Name, Key), declares(Scope, Key, _Binding).
