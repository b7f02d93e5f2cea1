%! templated-chart (warning): a Helm chart has RGDs or instances among its templates, and they were
%!   not checked.
%! why: A template is not YAML until Helm renders it with values, so a folder walk passes over it.
%!   Pipe the rendered chart into the checker to cover them.
%! message templated_chart(Chart): the RGDs and instances in this Helm chart are templates, and were
%!   not checked
%! help: check what the chart renders: `helm template {Chart} | kro-logic check -`
%! help: or pass `--build`, with the chart under `charts` in `kro-logic.toml`
%! message template_switched_off: no build of this chart renders this template, so it was not checked
%! help: list the chart once more under `charts`, with `values` that switch the template on
