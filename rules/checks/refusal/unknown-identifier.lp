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
%! help each: `each` exists only in the `readyWhen` of a resource with `forEach`
%! help iterator: an iterator exists only in the template of its own resource
%! message shell_variable(Name): `${{Name}}` looks like a shell variable, but kro reads it as CEL
%! label: not declared here
%! help: to keep it as text, write `${"${{Name}}"}`, or `${Name}` without braces
%! guess: keep it as text

#defined in_capitals/1.
#defined adjacent/1.

% A namespace such as `math` is reported with its function.
unknown_name(Expr, Scope, Name) :- undeclared(Expr, Scope, Name), not namespace_of_unknown(Expr).
namespace_of_unknown(Expr) :-
    undeclared(Expr, _, Name), absent_namespace(Name), operand(Call, 0, Expr),
    call(Call, _, member, _).

% The variables of a macro that has the wrong number of arguments are reported with the macro.
inside_misused(Operand) :-
    call(Call, Function, member, _), macro_name(Function), operand(Call, Position, Operand),
    Position > 0.
inside_misused(Operand) :- inside_misused(Expr), subexpression(Expr, Operand).

whole_part(Expr) :- unknown_name(Expr, _, _), site(_, _, (template; external_ref), Expr).
whole_part(Expr) :-
    unknown_name(Expr, _, _), operand(Whole, _, Expr), aggregate(Whole, interpolation, _).
whole_part(Expr) :- unknown_name(Expr, _, _), operand(Whole, _, Expr), adjacent(Whole).
from_shell(Expr) :- whole_part(Expr), in_capitals(Expr).

finding(shell_variable(Name), Expr) :- unknown_name(Expr, _, Name), from_shell(Expr).
edit(shell_variable(Name), Expr, delimited(Expr), wrap("${\"", "\"}")) :-
    finding(shell_variable(Name), Expr).

stray(Expr, Scope, Name) :-
    unknown_name(Expr, Scope, Name), not from_shell(Expr), not inside_misused(Expr).
finding(unknown_identifier(Name), Expr) :- stray(Expr, _, Name).

encloses(Expr, Name, Scope) :- stray(Expr, Scope, Name).
encloses(Expr, Name, Outer) :- encloses(Expr, Name, Scope), scope_parent(Scope, Outer).
candidate(unknown_identifier(Name), Expr, Other) :-
    encloses(Expr, Name, Scope), declares(Scope, Other, Binding), Binding != unclear.

stray_in(Expr, Name, Rgd) :- encloses(Expr, Name, Rgd), rgd(Rgd).
hint(unknown_identifier(Name), Expr, literal) :-
    stray(Expr, _, Name), operand(Whole, _, Expr), aggregate(Whole, interpolation, _).
hint(unknown_identifier(Name), Expr, type) :- stray_in(Expr, Name, _), type_name(Name).
hint(unknown_identifier(Name), Expr, spec) :-
    stray_in(Expr, Name, Rgd), instance_schema(Rgd, Root),
    property(Root, "spec", Spec), property(Spec, Name, _).
hint(unknown_identifier(Name), Expr, instance) :-
    stray_in(Expr, Name, _), Name = ("spec"; "metadata").
hint(unknown_identifier("each"), Expr, each) :- stray_in(Expr, "each", _).
hint(unknown_identifier(Name), Expr, iterator) :-
    stray_in(Expr, Name, Rgd), resource(Resource, Rgd, _), iterator(_, Resource, Name).
