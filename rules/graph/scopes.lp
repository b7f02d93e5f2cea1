% The names that an RGD's expressions see, and their types.
% kro types every expression with all of them declared, and restricts their use separately.

collection(Resource) :- iterator(_, Resource, _).
collection(Resource) :- external(Resource, selector).

% An id that is reserved or taken twice is reported, and stands for nothing in particular.
repeated_id(Rgd, Id) :- resource(One, Rgd, Id), resource(Other, Rgd, Id), One < Other.
own_name("schema"; "each"; "runtime").

declares(Rgd, "schema", instance(Rgd)) :- rgd(Rgd).
declares(Rgd, "runtime", runtime) :- rgd(Rgd), enabled(library(runtime)).
declares(Rgd, Id, resource(Resource)) :-
    resource(Resource, Rgd, Id), not repeated_id(Rgd, Id), not own_name(Id).
declares(Rgd, Id, unclear) :- repeated_id(Rgd, Id), not own_name(Id).
declares(Rgd, "each", unclear) :- resource(_Resource, Rgd, "each").

iterates(Resource, Name) :- iterator(_, Resource, Name).
repeated_iterator(Resource, Name) :-
    iterator(One, Resource, Name), iterator(Other, Resource, Name), One < Other.
declares(item(Resource), Name, iterator(Site)) :-
    iterator(Site, Resource, Name), not repeated_iterator(Resource, Name), not own_name(Name).
declares(item(Resource), Name, unclear) :- repeated_iterator(Resource, Name).
declares(item(Resource), Name, unclear) :- iterates(Resource, Name), own_name(Name).
declares(ready(Resource), "each", each(Resource)) :- iterates(Resource, _).
scope_parent((item(Resource); ready(Resource)), Rgd) :-
    iterates(Resource, _), resource(Resource, Rgd, _Id).

binding_type(instance(Rgd), object(instance(Rgd), top, Node)) :- instance_schema(Rgd, Node).
binding_type(runtime, object("kro.run.Runtime")).
binding_type(resource(Resource), object(resource(Resource), top, Node)) :-
    resource_schema(Resource, Node, _Scope), not collection(Resource).
binding_type(resource(Resource), list(object(resource(Resource), at(top, item), Node))) :-
    resource_schema(Resource, Node, _Scope), collection(Resource).
binding_type(each(Resource), object(each, top, Node)) :-
    iterates(Resource, _), resource_schema(Resource, Node, _Scope).
binding_type(iterator(Site), Item) :-
    site(Site, _Owner, for_each, Expr), has_type(Expr, list(Item)).

% kro registers the type of a collection, but not that of its items.
unresolved_root(resource(Resource)) :- collection(Resource).

reserved("apiVersion"; "context"; "dependency"; "dependencies"; "each"; "externalRef").
reserved("externalReference"; "externalRefs"; "externalReferences"; "graph"; "instance"; "item").
reserved("items"; "kind"; "kro"; "metadata"; "namespace"; "object"; "resource"; "resources").
reserved("resourcegraphdefinition"; "resourceGraphDefinition"; "root"; "runtime"; "schema"; "self").
reserved("serviceAccountName"; "spec"; "status"; "this"; "variables"; "vars"; "version").
reserved("true"; "false"; "null"; "in"; "as"; "break"; "const"; "continue"; "else"; "for").
reserved("function"; "if"; "import"; "let"; "loop"; "package"; "return"; "var"; "void"; "while").
reserved(Name) :- adds(_, id(Name)), not enabled(id(Name)).
