%% Names in expressions
%! defaulted_node(Node): it has a `default`.
%! template_sets(Resource, Path: Word): its template writes the field.
%! named_type(Expr, Type): the type to show for it; in `has(a.f)`, that of the field.
%! reads_field(Expr, Root: Term, Path: Word): it selects this field of a schema.
%! may_be_absent(Expr): nothing assures that the field is there.
%! call_form(Expr, Function, Style, Parameters: Term, Result: Type): an overload that its arguments fit, or any if none does.

%% Completion
%! cursor(Name): the name that is written in place of the cursor.
%! name_offer(Name, Type): a name, or a field of a library's type, that may stand there.
%! field_offer(Name, Type, Root: Term, Path: Word): a field of a schema that may.
%! entry_offer(Name, Type): a key of a map that may.
%! value_offer(Root: Term, Path: Word): any value of this field may, since the two are compared.
%! function_offer(Function, Style, Parameters: Term, Result: Type): an overload that may.
%! marker_offer(Name, Reading: Word): a marker that may, and how its value must read.
%! key_offer(Name): a key of the RGD itself that may.
