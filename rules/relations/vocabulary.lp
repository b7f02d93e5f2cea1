%% Questions
%! relation(Relation, Over: Word): it is asked about CEL `types`, or about `schemas`.
%! question(Number, Relation, LeftSide: Number, RightSide: Number): two types to put to it.
%! side_schema(Side: Number, Node): such a type's schema, with its constraints.
%! side_declared(Side: Number, Name, Node): the schema that gives its CEL type, and what its objects are named from.
%! side_given(Side: Number, Type): or else its CEL type.
%! posed(Question: Number, Relation, Left: Term, Right: Term): the pair that answers it.
%! unanswered(Left: Node, Right: Node): a pair of different schemas that `subtype` is asked about, and is yet to judge.
%! answered(Left: Node, Right: Node, Holds: Word): what an earlier run made of one: `yes`, `no` or `undecided`.
%! endless(Node): a list or map of nothing but itself, which has no finite CEL type.
%! doubt(Relation, Left: Term, Right: Term, Why: Term): the pair may fail by itself.
%! trail(Relation, Left: Term, Right: Term, Step: Key, InnerLeft: Term, InnerRight: Term): a step towards a mismatch or a doubt.

%% Constraints
%! constrained(Node): its constraints are stated.
%! anything(Node): the schema that takes every value.
%! memberless(Node): the one that takes every value without fields.
%! required_field(Node, Name): its `required` lists the name.
%! nullable(Node): it is `nullable`.
%! node_default(Node, Json: Text): its default.
%! refused_default(Node): it refuses that itself.
%! preserved_items(Node, Item: Node): its items, with the `x-kubernetes-preserve-unknown-fields` that it passes on.
%! unique_items(Node): a set, or a list with keys.
%! list_key(Node, Name): one of those keys.
%! bound(Node, Form: Word, Side: Word, Rank): the `low` or `high` end of a number or a length, which belongs to the range.
%! rank_of(Number, Rank): that of 0 or 1.
%! listed(Node, Value: Place): a member of its enum.
%! refused_member(Node, Value: Place): it refuses this member, or this boolean.
%! value_form(Value: Place, Json): the value's type.
%! value_size(Value: Place, Rank): an integer itself, or a string's length.
%! constraint(Node, Constraint): a pattern, format, rule or other keyword that is no bound; equal ones have one id.
%! constraint_keyword(Constraint, Keyword): which it is.
%! constraint_reads(Constraint, Part: Constant): it reads this field, or `everything`, after defaults are filled in.
%! untried(Value: Place, Node): the value is yet to be put to the node's constraints.
%! tried(Value: Place, Node): it has been.
%! constraint_refuses(Value: Place, Node, Constraint): this one refuses it.

%% Stand-ins
%! unexamined(Left: Node, Right: Node, Form: Word, Why: Word): stand-ins are wanted for the left's values of this form, against this demand of the right.
%! stood_in_for(Left: Node, Right: Node, Form: Word, Why: Word): each of those values has a stand-in that the demand treats alike.
%! escapes(Left: Node, Right: Node, Form: Word, Why: Word): the demand refuses one of the stand-ins.

%% The values of a schema
%! offers(Node, Form: Word): its type lets in a `boolean`, `integer`, `fraction`, `string`, `array` or `object`.
%! takes(Node, Form: Word): its structure and bounds leave some value of that form.
%! finite(Node, Form: Word): they are few enough to test each.
%! member(Node, Value: Place, Form: Word): one of those.
%! limit(Node, Form: Word, Side: Word, Rank): a `bound`, or else the end of all values.
%! reaches(Node, Form: Word, Side: Word, Rank): the end that some value reaches.
%! constrains(Node, Form: Word, Constraint): the constraint bears on that form.
%! element(Node, Item: Node): the schema that an item must meet.
%! has_items(Node, Item: Node): some list of it has an item.
%! single(Node): none has two.
%! rest(Node, Child: Node): the schema of the fields that it does not declare.
%! usable_default(Node): it has a default, and admits that.
%! defaulted(Node, Name): the field has such a default.
%! demands(Node, Name): a manifest must give the field.
%! keeps_null(Node): a null is admitted, and stays.
%! null_refused(Node): a null is neither kept, replaced nor dropped.
%! null_item(Node): as a list's item, a null is admitted.
%! other_default(Left: Node, Right: Node): the defaults of a pair differ.

%% Classes
%! classified(Node): a type to put into a class.
%! nth_field(Node, Position, Name): an object's fields, in the order of their names.
%! field_count(Node, Count: Number): how many it has.
%! class(Node, Leader: Node): the first of the types that have its shape.
%! class_field(Leader: Node, Name): a field that they have.
%! own_type(Node): a custom type, or an object in an RGD's `spec`.
%! kubernetes_type(Node): one of Kubernetes' named types.
%! partial_copy(Node, Original: Node): one of those has all its fields, which are two or more, with their types.

%% Surveys
%! assigned(Site, Resource, Slot, Expr, Result: Type, Node): a string of a template that has a type, and its field's schema.
%! assigned_origin(Expr, Origin: Word): it gives `field(Root, Node, Name)` as it is, or an `element(Origin)`.
%! takes_every_value(Expr): it is a constant, or reads a field of `spec` as it is.
%! refused_site(Site): kro refuses its type.
%! refused_ternary(Expr): kro refuses its branches.
