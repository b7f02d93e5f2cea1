%! invalid-yaml (error): a file cannot be read as kubectl reads YAML and JSON.
%! why: kubectl stops at such a file, so nothing in it reaches the cluster. In a folder walk this is
%!   reported for a file whose `apiVersion` or `kind` shows an RGD, a CRD or an instance; other files
%!   that do not parse are counted in the summary. The file's other documents are still checked.
%! unreadable: the file
%! message invalid_yaml(Reason): {Reason}
%! label: cannot be read as YAML
%! message invalid_secret: this Secret cannot be read as YAML
%! help: the line is not shown, since it may hold a secret value
%! message merge_conflict: this is a marker of a merge conflict
%! help: keep one side, and remove the markers
%! message unrendered_template(Chart): this Helm template is not YAML until it is rendered
%! help: check what the chart renders: `helm template {Chart} | kro-logic check -`
%! message rgd_unreadable: the RGD of this kind cannot be read, so this was not checked
%! help: check the whole project to see why
