%! yaml-limit (error): a file is larger, deeper or expands further than the checker will read.
%! why: The limits bound the time and memory that any input can take, and lie far above real
%!   manifests. The document's verdict is `unknown`, and everything else is still checked.
%! unreadable: the file
%! message yaml_past_limit(Reason): {Reason}, which is the limit
