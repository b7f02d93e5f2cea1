%! templated-chart (warning): a Helm chart has RGDs or instances among its templates, and they were
%!   not checked.
%! why: A template is not YAML until Helm renders it with values, so a folder walk passes over it.
%!   Pipe the rendered chart into the checker to cover them.
%! message templated_chart(Chart): the RGDs and instances in this Helm chart are templates, and were
%!   not checked
%! help: check what the chart renders: `helm template {Chart} | kro-logic check -`
