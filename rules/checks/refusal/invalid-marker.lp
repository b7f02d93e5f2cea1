%! invalid-marker (error): a SimpleSchema marker is unknown, malformed or on the wrong type.
%! why: markers follow the `|` as `key=value`, separated by white space.
%! stage: declarations
%! message unknown_marker(Key): unknown marker `{Key}`
%! help instead: SimpleSchema has {Key:choices}
%! guess: write the marker that SimpleSchema has for this type
%! message spilt_value(Key): the value of `{Key}` holds spaces, and so needs quotes
%! help: white space ends a marker; write `{Key}="{here}"`
%! guess: quote the value
%! message spaced_marker(Key): the marker `{Key}` has white space after its `=`
%! help: white space ends a marker; write `{Key}=` and the value with none between them
%! guess: remove the white space
%! message run_on_marker(First): the marker `{First}` has no value
%! help: write `{First}=true`; without `=`, it runs into the next key
%! guess: write `{First}=true`
%! message second_bar: only the first `|` starts markers; separate the others with a space
%! message later_marker(Key): this release of kro has no marker `{Key}`
%! message no_value: the marker `{here}` has no value
%! help: a marker is `key=value`, as in `required=true` or `default=1`; quote a value with spaces
%! guess: write `{here}=true`
%! message trailing_space: the markers end in white space
%! help: a `>` or `|` block ends in a newline; `>-` and `|-` do not
%! fix: remove the white space
%! message no_markers: no marker follows the `|`
%! message unclosed_quote: this quote is never closed
%! message unclosed_bracket: a bracket in this marker is never closed
%! message stray_bracket: this bracket closes nothing
%! message misplaced_marker(Key, Types, Type): `{Key}` applies to {Types:choices}, but this field is
%!   {Type:json}
%! guess: write the marker that SimpleSchema has for this type
%! message marker_value(Key, Form): the value of `{Key}` must be {Form:json}
%! message marker_pattern(Reason): the pattern does not compile: {Reason}
%! help: patterns are RE2, which has no lookaround and no backreferences
%! message list_type_conflict(Type, Earlier): the list is already of type `{Earlier}`, and cannot be
%!   `{Type}`
%! message repeated_list_key(Key): `{Key}` is already a key of the list
%! message key_without_map: `listMapKey` needs `listType=map`
%! message name_marker(Key): `{Key}` cannot constrain an instance's name
%! help: a name takes `minLength`, `maxLength`, `pattern`, `enum` and `validation`
%! message negative_name_length: a length cannot be negative
%! message crossed_name_lengths: `minLength` cannot exceed `maxLength`

switch("required"; "immutable"; "uniqueItems").

% Words after an unquoted value belong to it, unless they start with a marker's name.
loose_words(Node, Position, Words) :- bare_words(Node, Position, Words).
loose_words(Node, Position, First) :-
    strange(Node, Position, _), reads_as(Node, Position, after(First)), First != "|".
spilt(Node, Position) :-
    loose_words(Node, Position, Words), not marker_name(Words),
    reads_as(Node, Position - 1, unquoted).
spilt(Node, Position) :-
    loose_words(Node, Position, Words), not marker_name(Words), refused_blank(Node, Position - 1).
refused_blank(Node, Position) :- reads_as(Node, Position, blank), unread(Node, Position, _, _).
spilling(Node, Position) :- spilt(Node, Position + 1), refused_blank(Node, Position).
spilling(Node, Position - 1) :- spilt(Node, Position), marker(Node, Position, _).
spilling(Node, Position - 1) :- spilt(Node, Position), not enabled(loose_marker_lists).
finding(spilt_value(Key), spilt_value(Node, Position)) :-
    spilling(Node, Position), marker(Node, Position, Key), not reads_as(Node, Position, blank).
edit(spilt_value(Key), Place, Place, enquote) :- finding(spilt_value(Key), Place).
finding(spaced_marker(Key), spilt_value(Node, Position)) :-
    spilling(Node, Position), marker(Node, Position, Key), reads_as(Node, Position, blank).
edit(spaced_marker(Key), Place, (Place; marker_key(Node, Position)), trim) :-
    finding(spaced_marker(Key), Place), Place = spilt_value(Node, Position).
faulty_marker(Node, Position + (0..1)) :- spilling(Node, Position).

loose(no_value; trailing_space; no_markers).
flawed(Node, Position, Flaw) :-
    declaration_flaw(Node, Position, Flaw), not type_flaw(Flaw), not within_openapi(Node),
    not ends_spilt(Node).
ends_spilt(Node) :- bare_words(Node, Position, _), spilt(Node, Position).
needs(loose_marker_lists, Flaw, flaw(Node, Position)) :- flawed(Node, Position, Flaw), loose(Flaw).
finding(Flaw, flaw(Node, Position)) :- flawed(Node, Position, Flaw), not loose(Flaw).
edit(trailing_space, flaw(Node, Position), Node, trim) :- flawed(Node, Position, trailing_space).
edit(no_value, flaw(Node, Position), flaw(Node, Position), wrap("", "=true")) :-
    flawed(Node, Position, no_value), bare_words(Node, _, Key), switch(Key).

marker_name(Key) :- marker_takes(Key, _, _).

strange(Node, Position, Key) :- marker(Node, Position, Key), not marker_name(Key).
bad_marker(Node, Position, second_bar, marker_key) :-
    strange(Node, Position, _), reads_as(Node, Position, after("|")).
bad_marker(Node, Position, run_on_marker(First), marker_key) :-
    strange(Node, Position, _), reads_as(Node, Position, after(First)), marker_name(First).
explained(Node, Position) :- reads_as(Node, Position, after(First)), marker_name(First).
explained(Node, Position) :- reads_as(Node, Position, after("|")).
explained(Node, Position) :- spilt(Node, Position).
edit(run_on_marker(First), Place, first_word(Node, Position), wrap("", "=true")) :-
    Place = marker_key(Node, Position),
    bad_marker(Node, Position, run_on_marker(First), _), switch(First).
bad_marker(Node, Position, unknown_marker(Key), marker_key) :-
    strange(Node, Position, Key), not explained(Node, Position).
candidate(unknown_marker(Key), marker_key(Node, Position), Name) :-
    strange(Node, Position, Key), marker_name(Name), not meant_marker(Node, Position, _).

hint(unknown_marker(Key), marker_key(Node, Position), instead) :-
    strange(Node, Position, Key), other_marker(Key, _).
choice(Key, Own) :- other_marker(Key, Own).
other_marker(Key, Own) :- bound_marker(Side, Own), bound_word(Side, Key).
bound_marker(low, ("minimum"; "minLength"; "minItems")).
bound_marker(high, ("maximum"; "maxLength"; "maxItems")).
bound_word(low, ("min"; "minLen"; "minlen"; "minSize"; "minValue"; "minCount")).
bound_word(high, ("max"; "maxLen"; "maxlen"; "maxSize"; "maxValue"; "maxCount")).
other_marker("optional", "required=false"; ("regex"; "regexp"), "pattern"; "desc", "description").
other_marker("unique", "uniqueItems"; "defaultValue", "default").

% The field's type tells which bound is meant.
bounds_type(("minimum"; "maximum"), (integer; number); ("minLength"; "maxLength"), string).
bounds_type(("minItems"; "maxItems"), array).
fits_type(Own, Type) :- bounds_type(Own, Type).
fits_type(Own, Type) :- marker_takes(Own, Type, _), not bound_marker(_, Own).
meant_marker(Node, Position, Own) :-
    strange(Node, Position, Key), other_marker(Key, Own), declared_type(Node, Type),
    fits_type(Own, Type).
meant_marker(Node, Position, Own) :-
    bad_marker(Node, Position, misplaced_marker(Key, _, Type), _), bound_marker(Side, Key),
    bound_marker(Side, Own), fits_type(Own, Type).
edit(Detail, marker_key(Node, Position), marker_key(Node, Position), replace(Own)) :-
    meant_marker(Node, Position, Own), bad_marker(Node, Position, Detail, marker_key).
edit(unknown_marker("optional"), marker_key(Node, Position), marker(Node, Position), Change) :-
    strange(Node, Position, "optional"), reads_as(Node, Position, true),
    Change = replace("required=false").

needs(marker(Key), later_marker(Key), marker_key(Node, Position)) :-
    adds(_, marker(Key)), marker(Node, Position, Key).

marked(Node, Position, Key, Type) :-
    marker(Node, Position, Key), marker_name(Key), declared_type(Node, Type).
bad_marker(Node, Position, misplaced_marker(Key, marks(Key), Type), marker_key) :-
    marked(Node, Position, Key, Type), not marker_takes(Key, Type, _).
choice(marks(Key), Type) :-
    bad_marker(_, _, misplaced_marker(Key, _, _), _), marker_takes(Key, Type, _).

unread(Node, Position, Key, Form) :-
    marked(Node, Position, Key, Type), marker_takes(Key, Type, Form), Form != anything,
    not reads_as(Node, Position, Form).
bad_marker(Node, Position, marker_value(Key, Form), marker_value) :-
    unread(Node, Position, Key, Form), Form != pattern, not spilling(Node, Position).
bad_marker(Node, Position, marker_pattern(Reason), marker_value) :-
    unread(Node, Position, _, pattern), reads_as(Node, Position, no_pattern(Reason)),
    not spilling(Node, Position).
bad_marker(Node, Position, marker_value("listType", list_type), marker_value) :-
    marked(Node, Position, "listType", array), not sets_list_type(Node, Position, _).

bad_marker(Node, Position, list_type_conflict(Type, Earlier), marker) :-
    sets_list_type(Node, Position, Type), Position >= 0, declared_type(Node, array),
    sets_list_type(Node, Before, Earlier), Before < Position, Earlier != Type.
bad_marker(Node, Position, repeated_list_key(Key), marker) :-
    sets_list_key(Node, Position, Key), Position >= 0, declared_type(Node, array),
    sets_list_key(Node, Before, Key), Before < Position.
bad_marker(Node, Position, key_without_map, marker) :-
    sets_list_key(Node, Position, _), Position >= 0, declared_type(Node, array),
    not sets_list_type(Node, _, "map").

% `metadata.validation.name` is a list of markers for a string.
for_names("minLength"; "maxLength"; "pattern"; "enum"; "validation").
bad_marker(Node, Position, name_marker(Key), marker_key) :-
    name_markers(Node), marker(Node, Position, Key), marker_takes(Key, string, _), not for_names(Key).
bad_marker(Node, Position, negative_name_length, marker_value) :-
    name_length(Node, Position, Length), Length < 0.
bad_marker(Node, Low, crossed_name_lengths, marker) :-
    name_length(Node, Low, Least), marker(Node, Low, "minLength"),
    name_length(Node, High, Most), marker(Node, High, "maxLength"), 0 <= Most < Least.

faulty_marker(Node, Position) :- bad_marker(Node, Position, _, _).
finding(Detail, marker(Node, Position))       :- bad_marker(Node, Position, Detail, marker).
finding(Detail, marker_key(Node, Position))   :- bad_marker(Node, Position, Detail, marker_key).
finding(Detail, marker_value(Node, Position)) :- bad_marker(Node, Position, Detail, marker_value).
