%! render-incomplete (error): `render` could not do all that was asked.
%! why: `--recursive` stops at a bound, since an RGD may create instances of itself without end.
%!   `--example` makes a bounded search for an instance, which validation rules can defeat.
%! stage: render
%! message nested_too_far(Kind, Depth, Count): this `{Kind}` is not expanded: `--recursive` stops
%!   at {Depth} levels, or {Count} nested instances
%! message no_example(Kind): found no instance of `{Kind}` that its schema admits
%! help: write an instance, and render it without `--example`
