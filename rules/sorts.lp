% The sorts of predicates' arguments, each with its kind:
%   id        a number that stands for one thing of this sort; it is also a place for a finding
%   place     an id of several sorts, or a term around one
%   mixed     a place, a text or a word
%   text      in double quotes
%   word      without quotes; some have arguments
%   number    an integer of 32 bits
%   constant  a text, a number or a word
%   term      anything

%! Rgd (id): a ResourceGraphDefinition.
%! Resource (id): an entry of `resources`.
%! Site (id): a string that holds an expression, or has to.
%! Expr (id): a node of an expression's syntax tree.
%! Slot (id): a path that templates of one kind write, or one in the RGD's own form.
%! Node (id): a schema.
%! Field (id): a field of an instance.
%! Spot (id): the value at one path of a document.
%! Mapping (id): the mappings in one slot of the RGD's own form that have the same keys.
%! Part (id): a mapping in a CustomResourceDefinition.
%! Document (id): an RGD or a CRD of the repository.
%! Upgrade (id): a pair of an old and a new RGD.
%! Member (id): an object on the cluster, or a part of one.
%! Input (id): a place in the abstract instance: a field, an item, or a key of a map.
%! Constraint (id): one keyword of a schema with its setting, or one validation rule.
%! Owner (place): a resource or an RGD.
%! Value (place): a place in what a resource or a status renders to.
%! Source (place): a field of an instance, or `read(Resource, Key)`.
%! Place (place): anything that a finding can point at.
%! Binding (mixed): what an identifier stands for.
%! Start (mixed): the first piece of a text.
%! Name (text): a name, such as a field's.
%! Text (text): any text.
%! Kind (text): a Kubernetes kind, such as `"Deployment"`.
%! ApiVersion (text): a group and version, such as `"apps/v1"`.
%! Function (text): the name of a CEL function, macro or operator.
%! Keyword (text): a key of an OpenAPI schema.
%! Word (word): one of those that the predicate's meaning lists.
%! Role (word): what a string is for.
%! Style (word): how a function is called.
%! Type (word): a CEL type.
%! Json (word): a JSON type.
%! Form (word): a JSON type, `expression` for one lone `${…}`, or `split` for one that YAML cut at `: `.
%! Detail (word): the name of a message, with its arguments.
%! Relation (word): a relation between types.
%! Number (number): an integer.
%! Position (number): a position, counted from 0.
%! Constant (constant): a text, an integer, `true`, `false` or `number(Text)`.
%! Key (constant): a key, a position, or a word that stands for several.
%! Path (constant): a text such as `"spec.containers[*].image"`.
%! Rank (term): a number's position among all that are stated, or `#inf` or `#sup`.
%! Scope (term): where names are declared: an RGD, a macro, `item(Resource)` or `ready(Resource)`.
%! Feature (term): something that a release of kro allows.
%! Env (term): `top`, `self(Input)` in a validation rule, or `at(Env, Position)` in a loop.
%! Datum (term): a CEL value in the search; `search/evaluation.lp` lists the forms.
%! Handle (term): names the members of a list or map; `search/containers.lp` lists the forms.
%! Term (term): what the predicate's meaning says.
