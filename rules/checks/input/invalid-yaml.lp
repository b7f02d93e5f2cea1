%! invalid-yaml (error): a file cannot be read as kubectl reads YAML and JSON.
%! why: kubectl stops at such a file, so nothing in it reaches the cluster. In a folder walk this is
%!   reported only for a file with a top-level `kind:` line that names an RGD or a CRD; other files
%!   that do not parse are counted in the summary. The file's other documents are still checked.
%! message invalid_yaml(Reason): {Reason}
%! label: cannot be read as YAML
%! message unrendered_template(Chart): this Helm template is not YAML until it is rendered
%! help: check what the chart renders: `helm template {Chart} | kro-logic check -`
