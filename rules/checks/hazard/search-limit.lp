%! search-limit (warning): the search over an RGD's instances left out a part of it, or all.
%! why: The search is bounded, so that checking stays quick. Hazards in the part that it names may
%!   have been missed. Those that are reported still have a replayed witness.
%! unchecked: hazards in the part that was left out
%! stage: search
%! message unanalysed_expression: this expression was not searched for hazards in full
%! label: its inputs combine in too many ways
%! related also: nor was this one
%! message unanalysed_field(Field, More): the search for hazards left out `{Field}`{More}
%! label: it has too many values, or none that could be found
%! message search_failed(Reason): the search for hazards did not finish
%! label: {Reason}
%! message unanalysed_rgd: the search for hazards gave up on part of this RGD
%! label: it has too many faults, or its conditions are too entangled
%! message unsearched_rgd: none of this RGD was searched for hazards: no legal instance was found
%! label: no value that was tried meets the markers and `validation` rules
%! help: check that the rules of the required fields can be met; a legal `default` on such a field
%!   gives the search a place to start
