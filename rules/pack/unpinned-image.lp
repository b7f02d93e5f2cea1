%! unpinned-image (warning): an image can be one with no tag, or with the tag `latest`.
%! why: what runs then changes without any change to the RGD or the instance.
%! message unpinned(Image): the image `{Image}` is not pinned
%! help: name a version or a digest, and give a field that goes into it a `pattern`

finding(unpinned(Text), Image) :-
    container(_, Container), value_at(Container, "image", Image), may_equal(Image, Text),
    matches(Text, ":latest$|(^|/)[^/:@]+$").
