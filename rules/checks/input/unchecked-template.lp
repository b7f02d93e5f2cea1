%! unchecked-template (warning): an RGD or an instance is not in a plain manifest.
%! why: Another tool fills it in, or takes it out of the object that holds it, before kro sees it.
%!   Pipe that tool's output into the checker, and then ignore this rule for the file.
%! message other_template(What): this is a {What}, and was not checked
%! help: pipe what it renders into `kro-logic check -`
%! message other_extension: this file is not named `.yaml`, `.yml` or `.json`, and was not checked
%! help: if it is a template, pipe what it renders into `kro-logic check -`; otherwise rename it
%! message embedded(Holder): this object lies inside {Holder}, and was not checked
%! help: pipe the objects that come out of it into `kro-logic check -`
