%! repeated-key (error): a mapping in an RGD, a CRD or an instance has one key twice.
%! why: kubectl keeps the last value and drops the first without a word, and Kustomize refuses the
%!   file. Only the last value is checked. A key that overrides a `<<` merge is no repeat, and
%!   without `--flux` neither is one that has the same value both times.
%! unreadable: the document
%! message repeated_key(Key): `{Key}` is given twice, and its first value is lost
%! label: given again here
%! help: join the two, or remove one
%! message documents_joined(Key): `{Key}` is given twice, so the document above is lost
%! label: given again here
%! help: put a `---` line between two documents
