%! not-built (note): the configuration lists a chart or an overlay, and the run did not build it.
%! why: A build can reach the network, so only `--build` on the command line starts one. Without
%!   it, templates are passed over and patches are not applied.
%! message not_built(Name): {Name} was not built, since `--build` was not given
%! help: pass `--build` to check what it applies
