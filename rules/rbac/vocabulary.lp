%% What RGDs handle
%! handles(Rgd: Document, Use: Spot, How: Word, Group: Text, Plural: Name): its `instances`, a `template`, a `collection`, a `reference` by name or a `selection` by labels.
%! status_resource(Use: Spot, Name): what RBAC calls the status of those instances.
%! guessed_plural(Use: Spot): no CRD gave the plural.
%! handled_name(Use: Spot, Name: Key): a name that the object may have, or `any`.
%! name_spelling(Use: Spot, Name: Text, Namespace: Text): how a role or a binding writes these.
%! role_spelling(Use: Spot, Kind, Name: Text): how a binding writes its `roleRef`.
%! bound_role(Binding: Spot, Kind: Key, Name: Key): a role that a binding may refer to; either part may be `any`.
%! made_under(Use: Spot, Condition: Text): an `includeWhen` or `forEach` entry that the object depends on.

%% Roles, in templates and in files
%! role_rule(Role: Spot, Rule: Term): one of its rules.
%! rule_lists(Rule: Term, Field: Name, Entry: Key): an entry of one of its lists; `any` if that is not written out.
%! open_rules(Role: Spot): its rules are not written out.
%! vast_rules(Role: Spot): they give too many rights to list.
%! role_selector(Role: Spot, Selector: Term): an entry of its `aggregationRule`.
%! selector_label(Selector: Term, Key: Name, Text): one of its `matchLabels`.
%! matched_by(Text, Pattern: Text): a wildcard that stands for a subresource or a URL.

%% Roles and bindings in files
%! rbac_object(Object: Spot, Kind, Name, Namespace: Text): a role or a binding.
%! rbac_label(Role: Spot, Key: Name, Text): one of its labels.
%! rbac_subject(Binding: Spot, Kind, Name): one of its subjects.
%! rbac_file(Source: Spot, File: Text): where an object is.
%! rbac_circle(Source: Spot, Circle: Term): as `run_together`.
%! rbac_test_step(Source: Spot): a test applies it.
%! rbac_unread(Source: Spot): a file with the aggregation label that could not be read as YAML.

%% What kro needs. A right is `right(Group, Resource, Verb, Name)`; the group of a URL is `url`.
%! request(Use: Spot, Right: Term): kro makes this request.
%! confers(Role: Spot, Right: Term): a role that is written out gives the right.
%! unholdable(Use: Spot): holding rights is no way to create that role.
%! to_escalate(Use: Spot, Right: Term): the rights that let kro create the role whatever it holds.
%! to_bind(Use: Spot, Right: Term): the rights that let kro create the binding whatever it holds.
%! binds_own(Binding: Spot, Role: Spot): the RGD creates the role whenever it creates the binding.
%! asked_right(Right: Term): it is to be compared with rules.
%! right_fits(Right: Term, Field: Name, Entry: Key): such an entry of a rule's list covers that part of it.
%! rule_covers(Rule: Term, Right: Term): the rule grants the right.
%! chart_rule(Rule: Term): kro's chart grants it in aggregation mode.

%% The least role
%! least_right(Group: Key, Resource: Text, Verb: Text, Name: Key): it belongs in the role.
%! sweeping(Use: Spot, Verb: Text): the template needs `bind` or `escalate` in a form that can give any right.
%! counted_guess(Use: Spot, Group: Text, Plural: Name): a guessed plural is in the role.
%! counted_rgd(Rgd: Document): the role is for this RGD.

%% What the repository's roles lack
%! grant_missing(Rgd: Document, Use: Spot, What: Word, Right: Term): kro is denied a `request`, a right that it must `hold`, `escalate` or `bind`.
%! grant_unsure(Rgd: Document, Use: Spot, Why: Word): that depends on an `instance`, on a `namespace`, or on a `file(File)` or `role(Name)` that was not read.
