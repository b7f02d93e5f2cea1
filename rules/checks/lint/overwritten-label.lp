%! overwritten-label (warning): a template sets `app.kubernetes.io/managed-by`, which kro overwrites.
%! why: kro sets this label to `kro` on every object that it applies. Whatever selects objects by
%!   the template's value finds none. The labels of a pod template are left as they are.
%! needs: references
%! message overwritten_label: kro replaces this label's value with `kro`
%! label: no object gets this value
%! related also: and here
%! help: remove the label, or use another, such as `app.kubernetes.io/part-of`

% Labels that an expression gives, in a map that it spells out.
in_labels(Site, Expr) :- label_site(Site), site(Site, _Owner, _Role, Expr).
in_labels(Site, Inner) :- in_labels(Site, Expr), operand(Expr, _Position, Inner).
lost_label(Rgd, within(Site, Key)) :-
    in_labels(Site, Map), aggregate(Map, map, _Size), operand(Map, Position, Key), Position \ 2 = 0,
    literal_text(Key, "app.kubernetes.io/managed-by"), operand(Map, Position + 1, Value),
    not literal_text(Value, "kro"), site(Site, Resource, _Role, _Expr),
    resource(Resource, Rgd, _Id).
lost_label(Rgd, Spot) :- manager_label(Spot, Rgd, Text), Text != "kro".

% The objects of an RGD tend to share their labels.
first_lost(Rgd, Place) :- lost_label(Rgd, _), Place = #min { Each : lost_label(Rgd, Each) }.
finding(overwritten_label, Place) :- first_lost(_, Place).
related(overwritten_label, Place, also, Other) :-
    first_lost(Rgd, Place), lost_label(Rgd, Other), Other != Place.
