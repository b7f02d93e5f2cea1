% What policies may read besides `rules/vocabulary.lp`. Here, each id stands in one place.
#program policy.

%% RGDs and resources

%! rgd_name(Rgd, Name): its `metadata.name`.
#defined rgd_name/2.
%! rgd_kind(Rgd, Group, Kind): the kind that it defines.
#defined rgd_kind/3.
%! template(Resource, Kind): a resource that kro creates; not an `externalRef`.
#defined template/2.
%! api_group(Resource, Group): the group of its `apiVersion`; `""` for the core group.
#defined api_group/2.
%! instance_of(Resource, Rgd): its kind is defined by another RGD of the run.
#defined instance_of/2.
%! comes_after(Resource, Other): it depends on the other, directly or through further resources.
#defined comes_after/2.
%! include_when(Resource, Site): an entry of its `includeWhen`.
#defined include_when/2.
%! conditional(Resource): it has an `includeWhen`, or comes after a resource that has one.
#defined conditional/1.
%! switches(Field, Resource): one of those conditions reads the field.
#defined switches/2.

%% Values

%! value(Value, Owner): a place in what a resource or an RGD's status renders to, also inside the
%!   result of an expression. A resource is the value of its whole template or `externalRef`.
#defined value/2.
%! status_of(Rgd, Value): its `status` block.
#defined status_of/2.
%! entry(Value, Key, Child): what may stand directly below a mapping or list. `Key` is a text, a
%!   position counted from 0, or `any` if that is not known.
#defined entry/3.
%! value_at(Value, Path, Found): what may stand at a path below a value.
#defined value_at/3.
%! set(Value, Path): something other than `null` stands there, for every instance.
#defined set/2.
%! absent(Value, Path): nothing stands there, for every instance.
#defined absent/2.
%! undetermined(Value, Path): neither: it depends on the instance or the cluster.
#defined undetermined/2.
%! equals(Value, Constant): whenever it is there, it is this text, integer, `true` or `false`.
%!   Any other number is `number(Text)`.
#defined equals/2.
%! may_equal(Value, Constant): a literal, a ternary's branch, an enum's member, a boolean or a
%!   field's default that it can be.
#defined may_equal/2.
%! open_ended(Value): it can be something that `may_equal` does not list.
#defined open_ended/1.
%! vague(Value): it lies inside something that is not looked into, such as another resource's
%!   status or the result of `json.unmarshal`. All that flows into that whole flows here too.
#defined vague/1.
%! begins_with(Value, Start): the first piece of its text can be this literal text, this field of
%!   the instance, or `unknown`.
#defined begins_with/2.
%! expression(Value, Expr): the string that stands there holds this expression.
#defined expression/2.

%% Pods

%! pod_spec(Resource, Spec): a pod spec, wherever it sits in a template: in a built-in workload,
%!   or any mapping with a list of `containers`.
#defined pod_spec/2.
%! container(Resource, Container): a container, init container or ephemeral container.
#defined container/2.
%! container_in(Spec, List, Container): the same, with its pod spec and the list's key, such as
%!   `"initContainers"`.
#defined container_in/3.

%% Fields of the instance

%! field(Field, Rgd, Name): a field, with custom types expanded. Names read `"spec.image"`,
%!   `"spec.ports[*].name"` or `"metadata.namespace"`.
#defined field/3.
%! spec_field(Field): it is `spec`, or lies below it.
#defined spec_field/1.
%! field_type(Field, Type): `object`, `array`, `string`, `integer`, `number`, `boolean` or `none`.
#defined field_type/2.
%! field_entry(Field, Key, Child): a member of an object; `Key` is `any` for a list or a map.
#defined field_entry/3.
%! field_marker(Field, Name, Constant): a marker by its OpenAPI name, such as `"default"`,
%!   `"minimum"` or `"pattern"`. There is an `"enum"` for each member, a `"validation"` for each
%!   rule, and `"required"` is `true`. A list or mapping is `json(Text)`.
#defined field_marker/3.
%! optional_field(Field): it is neither required nor has a default.
#defined optional_field/1.

%% Data flow

%! flows_to(Source, Value): the value can be, or be made from, the source: a field of an instance,
%!   or `read(Resource, Key)` for a top-level key of a resource, such as `"data"`. Flow passes
%!   through other resources, into nested RGDs and out of their status. It does not pass through a
%!   condition, a comparison, `size()` or a hash.
#defined flows_to/2.
%! influences(Source, Value): it flows there, or the expression that decides the value reads it.
#defined influences/2.

%% Text

%! matches(Text, Pattern): an RE2 pattern matches somewhere in a key, constant, name or kind.
#defined matches/2.
%! starts_with(Text, Prefix): such a text has this prefix.
#defined starts_with/2.
