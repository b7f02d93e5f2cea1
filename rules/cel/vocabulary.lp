%% Syntax
%! macro_scope(Macro: Expr, Scope): where the macro stands.
%! message(Expr, Of: Word): a `Name{…}` that is `protobuf(Name)`, `like(Expr)` for one of kro's names, or `unknown`.
%! message_field(Expr, Position, Field: Term): the name that an operand is given, or `like(Expr)` for the read of that field.
%! adjacent(Expr): the `+` that kro puts between two `${…}` that touch.
%! like_shell(Expr): a `%` or `/` that fills a `${…}` as a shell's expansion would.
%! like_hyphen(Expr): a `-` between two words, with no space.
%! format_clause(Call: Expr, Position, Verb: Text): a clause of its literal format.

%% Functions
%! signature(Library: Word, Function, Style, Parameters: Term, Result: Type): an overload; `var(a)` and `var(b)` are type variables.
%! provides(Environment: Word, Library: Word): the API server gives validation rules this library.
%! kubernetes_since(Library: Word, Minor: Number): the first API server that does.
%! effect(Function, Ways: Term): what it passes on from each operand; `effects.lp` lists the ways.
%! function_trait(Function, Trait: Word): what the ways do not show.
%! called(Function, Style): some expression calls it so.
%! offered(Function, Style, Parameters: Term, Result: Type): an overload of it, in a library that is enabled.
%! overload(Function, Style, Arity: Number, Parameters: Term, Result: Type): the same, with its parameters as `()` or `(Earlier, Last)`.
%! overloads(Function, Style, Arity: Number, Count: Number): how many of those take so many arguments, if any does.
%! fixed_result(Function, Style, Arity: Number, Result: Type): all of those give this type.
%! binding_style(Function, How: Word): a macro that binds a `value`, a `content` or an `item`, and is no plain loop.
%! range_style(Macro: Expr, How: Word): it binds its first operand's `value`, `content` or `item`, or is a `loop(Variables)`.

%% Scopes
%! declares(Scope, Name, Binding): the scope itself gives the name a meaning.
%! scope_parent(Scope, Outer: Scope): it also sees the names of the other.
%! searched(Scope, Name): something looks the name up from there.
%! visible(Scope, Name, Binding): what that finds.
%! undeclared(Expr, Scope, Name): an identifier that stands for nothing.
%! binding_type(Binding, Type): the type of what a name stands for.
%! library_field(Object: Name, Field: Name, Type): a field of the type `object(Object)`.
%! type_name(Name): the name of a CEL type.

%% Typing
%! operand_type(Expr, Position, Type): the type of an operand of a `rejected` call.
%! member_type(Expr, Position, Type): the type of an operand of a list, map or message literal.
%! is_method(Expr): a call with a receiver.
%! selecting(Expr, Name, From: Type, Mode: Word): a selection; it is also `chained` from the content of an optional.
%! reading(Expr, Mode: Word, Root: Term, Path: Word, Type): it finds a field of a schema, whose objects are yet to be named.
%! selected(Expr, Mode: Word, Type): the type of the field that it finds.
%! joined_as_text(Expr): the `+` stands for an interpolation, under this release.
%! arguments(Expr, Count: Number, Types: Term): the types of its first arguments, as `()` or `(Earlier, Last)`.
%! applies(Expr, Use: Word): a call whose arguments all have types, as `use(Function, Style, Arity, Types)`.
%! resolving(Use: Word): some call makes that use.
%! pattern(Term): a parameter, a list of them, or a part of one.
%! matching(Pattern: Term, Type): a type that is to be matched against one.
%! matched(Pattern: Term, Against: Term, A: Type, B: Type): it fits, with `var(a)` and `var(b)` bound so.
%! succeeded(Use: Word, Parameters: Term, Result: Type, A: Type, B: Type): an overload that matches the use.
%! resolved(Use: Word, Type): an overload takes it, and gives this type.
%! rejected(Expr): its arguments have types, and no overload takes them.
%! alternatives(Expr, Left: Type, Right: Type): a ternary, and the types of its branches.
%! ranging(Macro: Expr, How: Word, Range: Type): its `range_style`, with the type of its first operand.
%! stride(Expr, Operands: Number): a list literal has 1 for each member, and a map literal 2.
%! message_wants(Expr, Position, Type): the type of the field that an operand of a message fills.
%! fixed_operand(Call: Expr, Type: Name): its overload is fixed by an operand's type that plain JSON loses.

%% Unification
%! simple_type(Type): one that has neither parts nor a name.
%! unifying(Earlier: Type, Later: Type): a pair that is to be unified.
%! unified(Earlier: Type, Later: Type, Type): it unifies to this.
%! clashes(Earlier: Type, Later: Type): it does not.
%! meeting(Earlier: Type, Later: Type, First: Word, Second: Word): such a pair of different types, with their constructors.
%! inner_pair(Earlier: Type, Later: Type, First: Type, Second: Type): parts of them that must unify.

%% Mistakes
%! unselected(Expr, Name, From: Type): a selection that finds no field.
%! unknown_call(Expr, Function): no library has the function.
%! no_such_form(Expr, Function, Style, Arity: Number): some library has it, but no enabled one in this form.
%! elsewhere(Expr, Function, Library: Word): this library, which is not enabled, has it.
%! namespace(Name, Library: Word): an enabled library's functions start with the name and a dot.
%! absent_namespace(Name): a name that some CEL library puts before its functions.
%! in_namespace(Call: Expr, Name): it was read as a method of such a name, which is undeclared.
%! macro_name(Function): a macro of some library.
%! binds_unseen(Macro: Expr, Scope, Name): the release does not see that the macro binds this variable.
%! shell_misread(Expr): a shell's `${name%…}` or `${name/…}`, which is CEL by accident.
%! shell_argument(Expr, Position): this part of an interpolation is a number, as in a shell's `${1}`.
%! hyphenated(Selection: Expr, Rest: Expr): `a.b-c` was read as a subtraction, and this `c` is undeclared.
%! yaml_boolean(Name, Key: Name): YAML turns the name into this key.
%! format_values(Call: Expr, List: Expr, Size: Number): `format` is given a list literal.
%! formats(Verb: Text, Type): a clause other than `s` takes a value of this type.
%! formatting(Call: Expr, Verb: Text, Type): a clause gets a value of this type.
