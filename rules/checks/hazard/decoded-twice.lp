%! decoded-twice (warning): an expression decodes a Secret's data, which kro has decoded already.
%! why: kro hands `data` to an expression as bytes. Only a value that was encoded twice gets through
%!   `base64.decode`. In `readyWhen`, and under some releases, the data is still base64.
%! stage: search
%! message decodes_again(Expr): {Who} {Effect}: `{Code}` decodes what is decoded already
%! label: a Secret's `data` is plain bytes here
%! help: {Outcome}
%! help: write `string(secret.data.key)`
#program search.

of_secret(Expr) :-
    refers_to(Expr, resource(Resource)), resource_kind(Resource, "v1", "Secret"),
    not enabled(plain_objects).
of_secret(Expr) :- of_secret(Operand), select(Expr, Operand, _Field, _Mode).
of_secret(Expr) :-
    of_secret(Operand), operand(Expr, 0, Operand), call(Expr, Function, _Style, _Arity),
    keeps_bytes(Function).
of_secret(Expr) :-
    of_secret(Range), operand(Macro, 0, Range), refers_to(Expr, variable(Macro, _)).
keeps_bytes("_[_]"; "_[?_]"; "orValue"; "value").
secret_text(Expr) :-
    of_secret(Operand), has_type(Operand, bytes), operand(Expr, 0, Operand),
    call(Expr, "string", _Style, _Arity).
secret_text(Expr) :-
    secret_text(Operand), operand(Expr, 0, Operand), call(Expr, "trim", _Style, _Arity).

decodes_in(Expr, Expr) :-
    secret_text(Text), operand(Expr, 0, Text), call(Expr, "base64.decode", _Style, _Arity).
decodes_in(Outer, Expr) :- decodes_in(Inner, Expr), subexpression(Outer, Inner).
hazard(Rgd, decodes_again(Expr), read(Site, Expr, failed)) :-
    decodes_in(Whole, Expr), active_site(Site, Rgd, _Owner, _Role, Whole), runs(Site, _Env).
