% The CEL environment in which the API server compiles a CRD's validation rules.
% A scope is `validation(Schema, plain | optional)`, by the rule's `optionalOldSelf`.

crd_too_new(Library) :- kubernetes_since(Library, Since), kubernetes_minor(Minor), Minor < Since.
enabled(library(Library)) :- provides(kubernetes, Library), not crd_too_new(Library).
enabled(checked_patterns; binding_macros; qualified_functions).

% The server compiles nothing on a schema that it cannot read, and that fault has its own finding.
crd_broken(Node) :- crd_untyped(Node).
crd_broken(Node) :- crd_unsupported(Node, schema, "type").
crd_broken(Node) :- crd_has(Node, "$ref").
crd_broken(Node) :- crd_part(Node, schema, _), crd_misspelt(Node).
crd_broken(Node) :- crd_type(Node, "array"), not crd_items(Node, _).
crd_broken(Node) :- crd_broken(Child), crd_holds(Node, Child).
crd_rule(Node, Rule) :-
    crd_child(Node, "x-kubernetes-validations", _, Rule), crd_skeleton(Node), not crd_broken(Node).

% Where kro reads a map of untyped values as `dyn`, the server cannot read it at all.
crd_invisible(Schema) :- typeless(Schema).
crd_invisible(Schema) :- crd_invisible(Value), typed_as(Schema, object), values(Schema, Value).
crd_invisible(Schema) :- crd_invisible(Item), typed_as(Schema, array), items(Schema, Item).

declares(validation(Schema, Old), "self", plain(Schema)) :- crd_scope(_, validation(Schema, Old)).
declares(validation(Schema, plain), "oldSelf", plain(Schema)) :-
    crd_scope(_, validation(Schema, plain)).
declares(validation(Schema, optional), "oldSelf", optional(Schema)) :-
    crd_scope(_, validation(Schema, optional)).
% Declared without a type, so that this common slip gets a message of its own.
declares(Scope, "schema", unclear) :- crd_scope(_, Scope).

crd_self(Schema, Type) :-
    crd_rule(_, Rule), crd_scope(Rule, validation(Schema, _)), cel_type(Schema, Type),
    not crd_invisible(Schema).
naming(self, top, Type) :- crd_self(_, Type).
binding_type(plain(Schema), Named) :- crd_self(Schema, Type), named(self, top, Type, Named).
binding_type(optional(Schema), optional(Type)) :- binding_type(plain(Schema), Type).

% Unlike kro, the server lets a rule name a type, as in `type(self) == string`.
crd_type_name("bool", bool; "int", int; "uint", uint; "double", double; "string", string; "bytes", bytes).
crd_type_name("list", list(dyn); "map", map(dyn, dyn); "null_type", null; "type", type(dyn)).
crd_type_name("optional_type", optional(dyn)).
declares(Scope, Name, type_name(Name)) :-
    crd_scope(_, Scope), crd_type_name(Name, _), identifier(_, _, Name).
binding_type(type_name(Name), type(Type)) :- crd_type_name(Name, Type).

% A dotted name is read as the fields of a package.
declares(Scope, Name, package(Name)) :-
    crd_scope(_, Scope), identifier(_, _, Name), Name = ("google"; "net").
binding_type(package(Name), object(Name)) :- declares(_, _, package(Name)).
library_field("google", "protobuf", object("google.protobuf")).
library_field("google.protobuf", "Timestamp", type(timestamp); "google.protobuf", "Duration", type(duration)).
library_field("net", "IP", type(opaque("net.IP")); "net", "CIDR", type(opaque("net.CIDR"))).

% The server has an earlier version of `format` than kro, which keeps whole numbers and fractions
% apart.
formats(("f"; "e"), string).
