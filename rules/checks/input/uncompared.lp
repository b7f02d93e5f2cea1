%! uncompared (error): `diff` could not compare something, so it cannot say that the change is safe.
%! why: both sides must be there to be read, and kro must have taken the old one.
%! message submodule_not_there(Commit): this submodule changes, and its commit `{Commit}` is not
%!   here to compare
%! help: run `git submodule update --init`, and fetch that commit in it; or `--exclude` the folder
%! message link_leaves_repository(Revision): this link leaves the repository, so `{Revision}` does
%!   not have what it leads to
%! help: compare what it leads to by itself, and `--exclude` the link
%! message no_longer_read(Reason): this RGD is still there, but is now passed over ({Reason})
%! message not_read_before(Reason): the old side's file was passed over ({Reason}), and may have
%!   held this RGD
%! severity: warning
%! message old_side_refused: kro refuses the old RGD, so the cluster may have the CRD and objects of
%!   an earlier one
%! severity: warning
%! help: compare with the last revision that kro accepted
%! message refused_before_too: kro refuses the old RGD too, so there is no plan for its instances
%! severity: warning
%! help: if the cluster runs the old RGD, name its release of kro with `--kro-version`
%! message refused_on_both_sides: kro refuses this RGD on both sides; `check` says why
%! severity: note
%! message verdict_left_open: kro's verdict depends on a Flux variable, or on another RGD that
%!   could not be checked
%! severity: warning
%! message rgd_uncompared(Name, Reason): `{Name}`: {Reason}
%! severity: warning
%! message no_instance_to_try: found no instance that the old schema allows, so none was tried
%! severity: warning
%! help: a valid `default` on each required field with a `validation` rule gives the search a start
%! message search_cut_short: the search for instances that the change affects reached a limit
%! severity: note
%! message samples_fall_short(Id): `{Id}` needs a value from the cluster that no sample value fits,
%!   so it and what reads it were not compared
%! severity: note
%! message patch_not_applied: patches of an RGD or an instance change here, and `diff` does not apply
%!   patches
%! severity: warning
%! help: list the overlay under `overlays` in `kro-logic.toml`, and pass `--build`
