%! unknown-function (error): an expression calls a function that its environment lacks.
%! why: kro enables a fixed set of CEL libraries, which grows from release to release, and the API
%!   server another for validation rules. `math`, `sets` and `regex` are not among kro's.
%! stage: cel
%! message unknown_function(Name): unknown function `{Name}`
%! label: not declared
%! help instead: CEL has {Name:choices}
%! message unknown_namespace(Namespace, Name): unknown function `{Namespace}.{Name}`
%! label: not declared
%! help absent: there is no `{Namespace}` library here
%! help others: the library has {Namespace:choices}
%! message unavailable_function(Name): the function `{Name}` is not available here
%! label: not declared
%! message misused_function(Name, Style): `{Name}` cannot be called like this
%! label: no such form
%! help: it is written {Style:choices}

finding(unknown_namespace(Namespace, Function), Expr) :-
    in_namespace(Expr, Namespace), call(Expr, Function, _Style, _Arity).
finding(unknown_function(Function), token(Expr)) :-
    unknown_call(Expr, Function), not on_undeclared(Expr).
on_undeclared(Expr) :-
    unknown_call(Expr, _), is_method(Expr), operand(Expr, 0, Receiver),
    undeclared(Receiver, _, _).
choice(Namespace, Other) :-
    in_namespace(_, Namespace), namespace(Namespace, Library),
    signature(Library, Other, global, _, _).
hint(unknown_namespace(Namespace, Function), Expr, others) :-
    in_namespace(Expr, Namespace), call(Expr, Function, _Style, _Arity), namespace(Namespace, _).
hint(unknown_namespace(Namespace, Function), Expr, absent) :-
    in_namespace(Expr, Namespace), call(Expr, Function, _Style, _Arity), absent_library(Namespace).
absent_library(Name) :-
    absent_namespace(Name), not namespace(Name, _), Name != "optional", Name != "cel".
candidate(unknown_function(Function), token(Expr), Other) :-
    unknown_call(Expr, Function), not choice(Function, _), call(Expr, _Function, Style, _Arity),
    signature(Library, Other, Form, _, _), enabled(library(Library)), written_as(Form, Style).
written_as(global, global; (member; macro(1; 2)), member).

% What other languages call it.
choice(("len"; "length"; "count"), "size(x)").
choice(("toLowerCase"; "toLower"; "lower"), "text.lowerAscii()").
choice(("toUpperCase"; "toUpper"; "upper"), "text.upperAscii()").
choice(("toString"; "str"), "string(x)"; "float", "double(x)"; "keys", "m.map(key, key)").
choice(("default"; "orElse"), "a.?field.orValue(x)"; "includes", "x in list").
hint(unknown_function(Function), token(Expr), instead) :-
    unknown_call(Expr, Function), choice(Function, _).

needs(library(Library), unavailable_function(Function), token(Expr)) :-
    elsewhere(Expr, Function, Library), not gated(Library).
% No release accepts these without a feature gate as well.
gated(omit).
finding(unavailable_function(Function), token(Expr)) :-
    elsewhere(Expr, Function, Library), gated(Library).

finding(misused_function(Function, forms(Function)), token(Expr)) :-
    no_such_form(Expr, Function, _, _), not elsewhere(Expr, _, _).
choice(forms(Function), form(Function, Style, Parameters)) :-
    no_such_form(_, Function, _, _), signature(Library, Function, Style, Parameters, _),
    enabled(library(Library)).

needs(binding_macros, unavailable_function(Function), token(Expr)) :-
    call(Expr, Function, macro(_Count), _Arity), Function = ("optMap"; "optFlatMap"; "sortBy"),
    not rebinds(Expr).
rebinds(Macro) :- binds_unseen(Macro, Scope, Name), visible(Scope, Name, _Binding).

% An old release takes the part before the dot for a resource, and so needs one of that name.
qualified(("optional.of"; "optional.ofNonZeroValue"; "optional.none"), "optional").
qualified("optional.unwrap", "optional"; "strings.quote", "strings").
calls_qualified(Call, Call, Function) :-
    not enabled(qualified_functions), qualified(Function, _), call(Call, Function, global, _Arity).
calls_qualified(Expr, Call, Function) :-
    calls_qualified(Operand, Call, Function), subexpression(Expr, Operand).
owned_by(Rgd, Rgd) :- calls_qualified(_, _, _), rgd(Rgd).
owned_by(Resource, Rgd) :- owned_by(Rgd, Rgd), resource(Resource, Rgd, _Id).
needs(qualified_functions, unavailable_function(Function), within(Site, token(Call))) :-
    calls_qualified(Expr, Call, Function), site(Site, Owner, _Role, Expr), owned_by(Owner, Rgd),
    qualified(Function, Namespace), #count { Each : resource(Each, Rgd, Namespace) } = 0.
