%! analysis-limit (error): a document is past a limit, and was not checked in full.
%! why: limits bound the time and memory of a run. Each is far above what real RGDs need.
%! message schema_too_large(Limit): with its custom types expanded, this schema has more than
%!   {Limit} fields
%! message schema_too_deep(Limit): with its custom types expanded, this schema is more than {Limit}
%!   levels deep
%! message analysis_too_slow(Seconds): checking this document took more than {Seconds} seconds
%! message analysis_failed(Reason): this document could not be checked: {Reason}
%! help: this may be a bug in kro-logic; set KRO_LOGIC_TRACEBACK=1 to see where it happened
%! message analysis_too_large(Megabytes): checking this document took more than {Megabytes} MB of
%!   memory
%! message worker_lost(Reason): this document could not be checked: {Reason}
