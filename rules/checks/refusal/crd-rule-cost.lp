%! crd-rule-cost (error): a validation rule could take the API server too long to run.
%! why: The server estimates the worst case of one run, and multiplies it by how often the field can
%!   occur. A string, list or map with no maximum is taken to fill a 3 MiB request. One rule may
%!   cost 10,000,000, and all the rules of a schema 100,000,000.
%! stage: crd-cost
%! message crd_rule_too_costly(Field, Cost, Runs): the estimated cost of this `{Field}` is {Cost},
%!   and the limit is 10,000,000
%! help repeated: its field can occur {Runs} times, and each counts
%! help generated: bound the strings that it reads with `maxLength=`, and the lists in and around it
%!   with
%!   `maxItems=`; a `map[string]` cannot be bounded
%! help file: bound the strings, lists and maps in and around it with `maxLength`, `maxItems` and
%!   `maxProperties`
%! message crd_rules_too_costly(Cost): the estimated cost of this schema's rules is {Cost}, and the
%!   limit is 100,000,000
%! related large: this rule costs more than 1,000,000
%! help: give a maximum size to the strings, lists and maps that the costliest rules read

#program cost.

crd_costly(Rule, crd_rule_too_costly(Field, Words, RunWords), value(Rule, Field), Runs) :-
    crd_cost(Rule, Field, amount(Cost, Words), amount(Runs, RunWords)), Cost > 10000000.
finding(Detail, Place)        :- crd_costly(_, Detail, Place, _).
hint(Detail, Place, Origin)   :- crd_costly(Rule, Detail, Place, _), crd_part(Rule, _, Origin).
hint(Detail, Place, repeated) :- crd_costly(_, Detail, Place, Runs), Runs > 1.

% A rule that is over its own limit is the likely reason for the total.
crd_explained(Schema) :- crd_counted_in(Rule, Schema), crd_costly(Rule, _, _, _).
crd_overspent(Schema, crd_rules_too_costly(Words)) :-
    crd_total_cost(Schema, amount(Cost, Words)), Cost > 100000000, not crd_explained(Schema).
finding(Detail, Schema) :- crd_overspent(Schema, Detail).
related(Detail, Schema, large, value(Rule, Field)) :-
    crd_overspent(Schema, Detail), crd_counted_in(Rule, Schema),
    crd_cost(Rule, Field, amount(Cost, _), _), Cost > 1000000.
