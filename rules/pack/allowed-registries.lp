%! allowed-registries (error): an image can come from a registry that is not on the list.
%! why: only some registries are scanned, mirrored and trusted.
%! parameter prefixes: what an image may begin with, such as `ghcr.io/acme/`
%! message outside(Prefixes): this image comes from a registry that is not allowed
%! help: begin it with {Prefixes:choices}

forbid(outside(prefixes), Image, not_starting(parameter("prefixes"))) :-
    container(_, Container), value_at(Container, "image", Image).

choice(prefixes, Prefix) :- parameter("prefixes", Prefix).
