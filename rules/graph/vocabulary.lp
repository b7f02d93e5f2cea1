%% Releases
%! release_in_use(Release: Text): the kro that the verdict is for.
%! follows(Release: Text, Earlier: Text): the release has what the one before it has, but for what it drops.
%! adds(Release: Text, Feature): the feature comes with this release.
%! drops(Release: Text, Feature): it goes with this one.
%! supports(Release: Text, Feature): the release has it.

%% The RGD's own form
%! form_root(Slot): the RGD as a whole.
%! form_holds(Slot, Form): some RGD has such a value there.
%! mapping(Mapping, Slot): where it stands.
%! mapping_key(Mapping, Name): a key of it whose value is not null.
%! blank_name(Mapping): its `name` is white space.
%! gives_field(Mapping, Name): kro takes the key for set.
%! slot_form(Slot, Shape: Word): what kro's own CRD declares there.
%! form_field(Shape: Word, Name, Inner: Word): a field of that shape.
%! form_requires(Shape: Word, Name): a field that it must have.
%! form_alternatives(Shape: Word, One: Name, Other: Name): it must have just one of the two.
%! form_json(Shape: Word, Json): its JSON type.
%! in_selector(Slot): it is a reference's selector, or lies below one.

%% Names and dependencies
%! reserved(Name): kro refuses it as an id, and as an iterator's name.
%! repeated_id(Rgd, Id: Name): two resources have it.
%! iterates(Resource, Name): it has an iterator of this name.
%! repeated_iterator(Resource, Name): it has two.
%! binding_name(Binding, Name): what expressions call it; not for a macro's variable.
%! orders(Role): what such a string mentions is created first.
%! site_reads(Site, Owner, Role, Other: Resource): the string mentions a resource.
%! dependency_at(Resource, Other: Resource, Site): this string makes it depend on the other.
%! site_names(Site, Name): an id or iterator that kro's runtime finds in the string.
%! part_of(Site, Expr): a node of a `searched_site`.

%% Templates
%! root_slot(Slot, Node): a whole template or reference, and its kind's schema.
%! reference_root(Slot): a whole reference.
%! holds(Slot, Form): some template has such a value there.
%! slot_below(Slot, Parent: Slot, Step: Key, Node): a `slot`, with its parent's schema.
%! unchecked(Slot): kro checks no literal there.
%! unnamed(Slot): kro cannot look up the objects of its type.
%! stated_type(Node, Json): a type that int-or-string, `oneOf` or `anyOf` gives it.
%! literal_type(Node, Json): one of those, or else its `type`.
%! takes_literal(Node, Form): kro lets a template have such a value there.
%! misfit(Slot, Node, Form): some template has a value there that kro does not let in.

%% Results
%! padded(Site): it is one `${…}` with white space around it.
%! alone(Role): such a string must be one lone `${…}`.
%! not_lone(Site, Role): it must be, and is more.
%! non_text(Expr, Position, Type): this part of an interpolation is no text.
%! wrongly_padded(Site): its white space makes kro refuse it.
%! trimmable(Site): that white space is no part of the value.
%! reported_whole(Site): it is an interpolation, and may not be one.
%! misses_its_overload(Site): its outermost node is a `rejected` call, and no ternary.
%! condition_type(Type): a condition may give it.
%! assignment(Site, Resource, Slot, Result: Type, Wanted: Type): it gives another type than its field has.
%! unfit(Site, Slot, Result: Type, Wanted: Type, Relation): kro's test of that, which is this relation, fails.

%% Status
%! status_site(Site, Rgd, Expr): kro takes the string for a status field.
%! condition_site(Site, Rgd, Expr): kro takes it for a custom condition.
%! revision_field(Name): a status field that kro adds for revisions.
%! status_type(Site, Type): the type of a status field; `none` if it has a mistake.
%! status_struct(Node): an object that goes into the status schema with its fields.
%! status_member(Node, Name, Type): one of those fields.

%% What objects call each other by
%! goes_by(Resource, Name: Term, Namespace: Term): its object's name. Each is `spelt(Text, Stem)`: the text with `${…}` for what is not known, and those parts alone.
%! points_at(Spot, Resource, Kind, Firmness: Word): its template names an object of a kind that the RGD has; `loose` if others often make those, else `firm`.
%! points_by(Spot, Name: Term, Namespace: Term): the name, and where it is sought.
%! resembles(Spot, Resource): the name is the resource's but for a slip.
%! left_to_operator(Spot): a resource of a custom kind holds the name too, or its own name starts it.
%! of_an_operator(Resource): its kind is a custom one, whose controller may make further objects.
%! asks_part(Spot, Owner: Place, What: Word, Text: Term): a `key`, `port` or `port_name` is asked of what a reference names, or of a Service's pods.
%! has_part_named(Resource, What: Word, Text: Term): it has one, and all that it has are stated.
%! asks_label(Spot, Resource, Key: Name, Value: Term): a label that its selector asks of pods.
%! makes_pods(Resource, Labels: Word): a workload, whose pods' labels are `listed` or `open`.
%! pod_label(Resource, Key: Name, Value: Term): one of those.
%! label_site(Site): it gives all of an object's labels.
%! manager_label(Spot, Rgd, Text): an object's `app.kubernetes.io/managed-by`, as it is written.
