%! invalid-heading (error): a document's `apiVersion` or `kind` is missing, or is a misspelling of
%!   one that an RGD defines.
%! why: kubectl refuses such a document, and there is no schema to check it against. A misspelling
%!   is a kind with one letter wrong, or an RGD's kind under a group that is missing, built in or
%!   nearly its own. A document with no heading counts in a file that holds an RGD, a CRD or an
%!   instance, or if an RGD declares the fields of its `spec`.
%! unreadable: the document
%! message no_heading(Key): this document has no {Key}
%! help: check the spelling and the indentation, and whether a `---` cuts a document in two
%! message not_a_mapping: this document is not a mapping, and kubectl reads only those
%! help: separate objects with `---`, or put them under `items` in a `kind: List`
%! message misspelt_heading(Kind, ApiVersion, Meant): no RGD defines `{Kind}` of `{ApiVersion}`
%! label: not checked
%! help: did you mean `{Meant}`?
