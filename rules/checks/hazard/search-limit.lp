%! search-limit (warning): the search over an RGD's instances left out a part of it, or all.
%! why: The search is bounded, so that checking stays quick. Hazards in the part that it names may
%!   have been missed. Those that are reported are still real.
%! unchecked: hazards in the part that was left out
%! stage: search
%! message unanalysed_expression: this expression was not searched for hazards in full
%! label: its inputs combine in too many ways
%! related also: nor was this one
%! help: a `maximum`, `maxItems` or `enum` on the fields that it reads leaves fewer values to try;
%!   or check the instances that you commit, which are rendered in full
%! message unanalysed_field(Field, More): the search for hazards left out `{Field}`{More}
%! label: it has too many values, or none that could be found
%! help: give the field a valid `default`, or a lower `minItems`
%! message untried_objects(Id): only some objects of `{Id}` were checked by the rules across fields
%! severity: note
%! label: its inputs combine in too many ways
%! help: those that change the fewest fields were tried; check the instances that you commit
%! message unsearched_conditions: `status.conditions` was not searched for hazards
%! severity: note
%! label: this is only type-checked
%! help: `kro-logic render` evaluates the conditions for one instance
%! message search_failed(Reason): the search for hazards did not finish
%! label: {Reason}
%! help: the verdict stands; split the RGD, or check the instances that you commit
%! message unanalysed_rgd: the search for hazards gave up on part of this RGD
%! label: it has too many faults, or its conditions are too entangled
%! help: fix the faults that are reported, and check it again
%! message unsearched_rgd: none of this RGD was searched for hazards: no valid instance was found
%! label: no value that was tried passes the markers and `validation` rules
%! help: check that the rules of the required fields can be met; a valid `default` on such a field
%!   gives the search a place to start
%! message unconfirmed_fault(Rule): could not decide whether `{Rule}` applies here
%! label: it looks possible, but no instance that was tried showed it
%! help: it may depend on what the cluster supplies; `kro-logic render` shows what one instance does
%! message unproved_fault(Rule): could not decide whether `{Rule}` applies here
%! label: true of each instance that was tried, but not proved for all
%! help: what only other instances reach was not searched; commit one of them to have it checked
