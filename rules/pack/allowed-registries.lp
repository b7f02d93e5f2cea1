%! allowed-registries (error): an image comes from a registry that is not on the list.
%! why: only some registries are scanned, mirrored and trusted.
%! parameter prefixes: what an image may begin with, such as `ghcr.io/acme/`
%! message outside(Prefixes): this image comes from a registry that is not allowed
%! help: begin it with {Prefixes:choices}

image(Image) :- container(_, Container), value_at(Container, "image", Image).
allowed(Text) :- parameter("prefixes", Prefix), starts_with(Text, Prefix).

finding(outside(prefixes), Image) :- image(Image), may_equal(Image, Text), not allowed(Text).
finding(outside(prefixes), Image) :-
    image(Image), begins_with(Image, Text), matches(Text, "[:@]"), not allowed(Text).
undecided(outside(prefixes), Image) :- image(Image), begins_with(Image, Start), not allowed(Start).

choice(prefixes, Prefix) :- parameter("prefixes", Prefix).
