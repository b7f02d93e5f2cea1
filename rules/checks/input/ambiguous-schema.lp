%! ambiguous-schema (error): different definitions of a kind are equally near to an RGD that uses
%!   it.
%! why: the nearest definition in the folder tree wins, and a tie leaves no verdict.
%! message ambiguous_schema(ApiVersion, Kind): `{Kind}` in `{ApiVersion}` has several different
%!   definitions
%! label: which one?
%! help: check the folders one at a time, or exclude all but one definition
