%! invalid-test (error): a test file cannot be run as written.
%! why: A misspelt key would otherwise be an expectation that is never checked. Reported by `test`.
%! stage: render
%! message malformed_test(Problem): {Problem}
%! message test_file_unread(File, Reason): cannot read `{File}`: {Reason}
%! message test_leaves_repository(File): `{File}` lies outside the repository
%! help: to allow that, name this test file on the command line
%! message not_a_test_file(Kind): this is a `{Kind}`, not a test file
%! help: name a `*.kro-test.yaml` file, or a folder that holds some
%! message repeated_test_key(Key): `{Key}` is given twice, and only its last value would count
%! message not_one_instance: this file must hold exactly one instance
%! message unnamed_test_object: an object needs an `apiVersion`, a `kind` and a `metadata.name`
%! message nothing_expected: this test expects nothing
%! help: give an `outcome`, `resources`, `status`, `conditions`, `errors` or `snapshot: true`
%! message repeated_test_name(Other): this name is too like that of the test `{Other}`
%! help: names that differ only in case or punctuation would share a snapshot
