%! render-invalid-object (error): the API server would refuse an object that kro renders.
%! why: kro checks the types of a template when it builds the RGD. Names, enums, bounds, patterns
%!   and required fields are first checked when the object is applied. Reported by `render` and
%!   `test`.
%! stage: render
%! message invalid_object(Object, Problem): the API server would refuse {Object}: {Problem}
