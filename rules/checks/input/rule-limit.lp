%! rule-limit (error): a validation rule needs more work on a value than kro-logic allows it.
%! why: One run of a rule is bounded in its steps and in the size of the values that it makes. The
%!   API server has a budget of its own, counted in another way, so the verdict is unknown.
%! stage: crd-flaw
%! message rule_limit(Problem): {Problem}
%! help: the API server is likely to refuse this too; make the value smaller, or the rule simpler

finding(rule_limit(Problem), flaw(Node, Index)) :- crd_flaw(Node, Index, undecided, _, Problem).
