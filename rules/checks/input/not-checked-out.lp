%! not-checked-out (warning): git tracks files below a checked folder that are not on the disk.
%! why: They may hold RGDs or instances, and only the work tree is read.
%! message submodule_absent: this submodule is not checked out, so nothing in it was checked
%! help: run `git submodule update --init`, or `--exclude` the folder
%! message sparse_checkout(Files): a sparse checkout leaves {Files} of YAML or JSON unchecked,
%!   starting with this one
%! help: run `git sparse-checkout disable`, or `--exclude` what is left out
