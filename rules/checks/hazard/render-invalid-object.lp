%! render-invalid-object (error): the API server would refuse an object that kro renders.
%! why: kro checks the types of a template when it builds the RGD. Names, enums, bounds, patterns
%!   and required fields are first checked when the object is applied. Reported by `check`, `render`
%!   and `test`.
%! stage: render
%! message invalid_object(Object, Problem): the API server would refuse {Object}: {Problem}
%! message name_unfit_for_label(Name, Problem): the API server would refuse every object of the
%!   instance `{Name}`
%! label: kro labels each with the instance's name, and a label's value {Problem}
%! message labels_lost(Object, Tag, Key): kro drops every {Tag} of {Object}, because `{Key}` is not
%!   a string
%! help: convert the value with `string()`
%! message restless_object(Object, Problem): {Object} never settles: {Problem}
%! help: leave the field out
