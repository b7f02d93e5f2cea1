%! render-incomplete (error): an instance could not be rendered in full.
%! why: Nested instances stop at a bound, since an RGD may create instances of itself without end.
%!   `--example` makes a bounded search for an instance, which validation rules can defeat.
%!   An expression's work, and the size of an instance's objects, are bounded too.
%! stage: render
%! message nested_too_far(Kind, Depth, Count): this `{Kind}` is not expanded: rendering stops
%!   at {Depth} levels, or {Count} nested instances
%! message no_example(Kind): found no instance of `{Kind}` that its schema admits
%! help: write an instance, and render it without `--example`
%! message fails_on_limit(Subject, Detail): kro-logic gave up on {Subject}: {Detail}
%! help: this limit is not kro's, so kro may still render it
