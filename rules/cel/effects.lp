% What each CEL function passes on from its operands to its result.
%
%   effect(Name, (Way, ...))
%
% There is one way for each operand; a member's receiver, or a macro's range, is the first. An optional
% counts as what it holds. Every signature has a row, and Python reads this file too.
%
% The result may be the operand:
%   itself     as it is
%   present    unless it is empty
%   fallback   if the first operand is empty
% The result is a part of it:
%   member     some item
%   indexed    what stands under the next operand
% The result is a list or map that holds:
%   members    some of its items, in any order
%   joined     the same, of lists; of texts, it has the operand as a piece
%   flattened  the items of its items
%   leaves     its items at any depth
%   entries    its entries
%   overlay    its entries, under their keys
%   underlay   those of its entries that the overlay lacks
%   blended    its entries, also where the overlay has the key
%   element    the operand, as an item
%   keyed      the operand, under a key of the range
% The result is computed, and shows something of the operand:
%   text       it is much the same text
%   spelt      it spells out the members
%   searched   it is a position in the operand
%   truth      it is a boolean made of booleans
%   computed   in any other way
% The result turns on the operand, and shows nothing of it:
%   test       as a condition
%   compared   by a comparison
%   examined   by another predicate, or as a key to sort by
%   digested   by a hash
%   size       by its size
%   presence   by whether it is empty
%   key        as a key or an index
%   walked     as the range of a loop
% Only a macro's variable takes it:
%   named

% Choice and optionals. `?` is the mark before an optional item or entry of a literal.
effect("_?_:_", (test, itself, itself)).
effect(("dyn"; "?"; "optional.of"; "optional.ofNonZeroValue"), (itself,)).
effect("value", (present,)).
effect(("or"; "orValue"), (present, fallback)).
effect("hasValue", (presence,)).
effect(("optional.none"; "omit"), ()).
effect("cel.bind", (named, itself)).
effect(("optMap"; "optFlatMap"), (presence, itself)).

% Lists and maps.
effect(("_[_]"; "_[?_]"), (indexed, key)).
effect(("first"; "last"; "min"; "max"), (member,)).
effect("_+_", (joined, joined)).
effect(("reverse"; "distinct"; "sort"; "optional.unwrap"; "unwrapOpt"), (members,)).
effect("slice", (members, computed, computed)).
effect("lists.removeAtIndex", (members, computed)).
effect(("lists.setAtIndex"; "lists.insertAtIndex"), (members, computed, element)).
effect("flatten", (flattened,)).
effect("flatten", (leaves, computed)).
effect("merge", (underlay, overlay)).
effect("deepMerge", (blended, overlay)).
effect("size", (size,)).
effect(("indexOf"; "lastIndexOf"), (searched, computed)).
effect(("sum"; "lists.range"), (computed,)).

% Loops. Of three operands, the second is a filter.
effect(("all"; "exists"; "exists_one"; "existsOne"), (walked, test)).
effect("filter", (members, test)).
effect("sortBy", (members, examined)).
effect(("map"; "transformList"), (walked, element)).
effect(("map"; "transformList"), (walked, test, element)).
effect("transformMap", (walked, keyed)).
effect("transformMap", (walked, test, keyed)).
effect("transformMapEntry", (walked, entries)).
effect("transformMapEntry", (walked, test, entries)).

% Booleans and predicates.
effect("!_", (truth,)).
effect(("_&&_"; "_||_"), (truth, truth)).
effect(("_==_"; "_!=_"; "_<_"; "_<=_"; "_>_"; "_>=_"; "@in"), (compared, compared)).
effect(("isSorted"; "isURL"; "isQuantity"; "isInteger"; "isSemver"; "isCIDR"), (examined,)).
effect(("isIP"; "ip.isCanonical"; "isUnspecified"; "isLoopback"; "isGlobalUnicast"), (examined,)).
effect(("isLinkLocalMulticast"; "isLinkLocalUnicast"), (examined,)).
effect(("contains"; "startsWith"; "endsWith"; "matches"; "isSemver"), (examined, examined)).
effect(("sets.contains"; "sets.equivalent"; "sets.intersects"), (examined, examined)).
effect(("isGreaterThan"; "isLessThan"; "containsIP"; "containsCIDR"), (examined, examined)).

% Texts.
effect(("string"; "lowerAscii"; "upperAscii"; "trim"), (text,)).
effect("substring", (text, computed)).
effect(("substring"; "replace"), (text, computed, computed)).
effect("replace", (text, computed, computed, computed)).
effect(("join"; "json.marshal"; "json.encode"), (spelt,)).
effect("join", (spelt, computed)).
effect("format", (computed, spelt)).
effect(("hash.fnv64a"; "hash.sha256"; "hash.md5"), (digested,)).
effect(("strings.quote"; "base64.decode"; "base64.encode"; "json.unmarshal"), (computed,)).
effect(("charAt"; "split"; "find"; "findAll"; "random.seededString"), (computed, computed)).
effect(("split"; "findAll"; "indexOf"; "lastIndexOf"), (computed, computed, computed)).

% Numbers, times and conversions.
effect(("-_"; "type"; "bool"; "bytes"; "double"; "int"; "uint"; "duration"; "timestamp"), (computed,)).
effect(("_-_"; "_*_"; "_/_"; "_%_"), (computed, computed)).
effect("random.seededInt", (computed, computed, computed)).
effect(("getFullYear"; "getMonth"; "getDayOfYear"; "getDayOfMonth"; "getDate"; "getDayOfWeek";
        "getHours"; "getMinutes"; "getSeconds"; "getMilliseconds"), (computed,)).
effect(("getFullYear"; "getMonth"; "getDayOfYear"; "getDayOfMonth"; "getDate"; "getDayOfWeek";
        "getHours"; "getMinutes"; "getSeconds"; "getMilliseconds"), (computed, computed)).

% Kubernetes' and kro's own types.
effect(("url"; "getScheme"; "getHost"; "getHostname"; "getPort"; "getEscapedPath"; "getQuery";
        "quantity"; "sign"; "asApproximateFloat"; "asInteger"; "ip"; "family"; "cidr"; "masked";
        "prefixLength"; "semver"; "major"; "minor"; "patch"; "format.named"), (computed,)).
effect(("compareTo"; "add"; "sub"; "semver"; "validate"; "newCondition"), (computed, computed)).
effect("condition", (computed, computed, computed)).
effect(("format.dns1123Label"; "format.dns1123Subdomain"; "format.dns1035Label";
        "format.dns1123LabelPrefix"; "format.dns1123SubdomainPrefix"; "format.dns1035LabelPrefix";
        "format.qualifiedName"; "format.labelValue"; "format.uri"; "format.uuid"; "format.byte";
        "format.date"; "format.datetime"), ()).

% function_trait(Name, Trait): what the ways do not show.
%   may_be_empty   the result may be empty or omitted though no operand is
%   weighs_values  it only passes values on, but chooses by what they are
%   matches_items  it compares a list's items, with each other or with an operand
function_trait(("omit"; "optional.none"; "optional.ofNonZeroValue"; "first"; "last"), may_be_empty).
function_trait(("optional.ofNonZeroValue"; "min"; "max"; "distinct"; "sort"), weighs_values).
function_trait(("distinct"; "sort"; "isSorted"; "indexOf"; "lastIndexOf"), matches_items).
