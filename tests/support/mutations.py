"""RGDs, CRDs and instances from the fixtures, changed at random but still shaped like them."""

import copy
import re
from functools import cache

from checkout import ROOT

from kro_logic.base.options import Options
from kro_logic.project.inputs import read_inputs

FIXTURES = ROOT / "fixtures"
ODD_TEXTS = [
    *("", " ", "\0", "a\tb", "a\nb", "\x1b[31m", "é😀", '"', "\\", "%s{0}", "::error::", "a.b"),
    *("a[0]", "a[-1]", '["', "-1", "1e999", "9" * 30, "x" * 300, "${", "${}", "$${a}", "a/b/c"),
    *("schema", "self", "each", "spec", "status", "metadata", "namespace", "true", "__type__"),
]
ODD_VALUES = [None, True, 0, -1, 2**31, 2**63, 1.5, 1e300, [], {}, [None], [[]], [{}], {"": None}]
TYPES = ["string", "integer", "float", "boolean", "object", "A", "B", "C"]
MARKERS = {
    "required": ["true", "false"],
    "default": [
        "1",
        '"a"',
        "true",
        "{}",
        "[]",
        '{"a":1}',
        "[1,1]",
        "null",
        "[" * 2000 + "]" * 2000,
    ],
    "enum": ['"a,b"', '"1,2"', '","', "1.5", '"[[1]]"'],
    "minimum": ["0", "5", "-1e308", "0.5", "NaN", "Inf", "9223372036854775807"],
    "maximum": ["0", "3", "1e308", "-Inf", "4294967296"],
    "minLength": ["0", "3", "-1", "9999999999"],
    "maxLength": ["0", "2", "-1", "9999999999"],
    "minItems": ["0", "2", "-1", "9999999999"],
    "maxItems": ["0", "1", "-1", "9999999999"],
    "pattern": ['"^a+$"', '"("', '"[^\\\\s\\\\S]"', '"(a{1000}){1000}"', '"\\\\pL\\\\b"'],
    "validation": ['"self > 1"', '"size(self) > 0"', '"self.a == oldSelf.a"', '"self.all(x, x)"'],
    "immutable": ["true"],
    "uniqueItems": ["true"],
    "listType": ["map", "set", "atomic"],
    "listMapKey": ["a", "b"],
    "description": ['"a \\"b\\""'],
}
_FITTING = {
    "string": ["required", "minLength", "maxLength", "pattern", "enum", "immutable"],
    "integer": ["required", "minimum", "maximum", "enum", "validation"],
    "[": ["required", "minItems", "maxItems", "uniqueItems"],
}
_NUMBERS = ["0", "1", "-1", "200", "2147483648", "9223372036854775807"]
_WRAPPINGS = [
    *("@", "dyn(@)", "[@][0]", "{'a': @}.a", "cel.bind(v, @, v)", "[1].map(v, @)[0]"),
    *("optional.of(@).value()", "(@) == (@) ? (@) : (@)", "([@] + [@]).filter(v, v != v)[1]"),
]
_WORD = re.compile(r"\w+|\s+|.", re.DOTALL)


@cache
def samples():
    """Each RGD or CRD of the fixtures, with the instances of it in the same file."""
    documents = read_inputs([FIXTURES], Options()).documents
    groups = []
    for document in documents:
        if document.is_rgd or document.is_crd:
            groups.append([document.data])
        elif groups and len(groups[-1]) < 3 and document.api_version.startswith("kro.run/"):
            groups[-1].append(document.data)
    return [group for group in groups if len(repr(group)) < 6000]


def places(value):
    """Each container below a value, with each of its keys."""
    if isinstance(value, dict | list):
        for key in value if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from places(value[key])


def mutant(random):
    group = copy.deepcopy(random.choice(samples()))
    if random.random() < 0.5:  # most other changes are refused, and so never reach the search
        _change_gently(random, group[0])
        return group
    for _ in range(random.randint(1, 3)):
        document = random.choice(group)
        inner = list(places(document.get("spec"))) or list(places(document))
        _change(random, *random.choice(inner if random.random() < 0.9 else list(places(document))))
    return group


def _change_gently(random, document):
    """Values and markers change, and types do not."""
    for container, key in list(places(document)):
        text = container[key]
        if not isinstance(text, str) or key == "type" or random.random() < 0.6:
            continue
        if markers := _FITTING.get(_WORD.findall(text + " ")[0]):
            marker = random.choice(markers)
            text += " " if "|" in text else " | "
            container[key] = f"{text}{marker}={random.choice(MARKERS[marker][:5])}"
        elif text.startswith("${") and text.count("${") == 1 and text.endswith("}"):
            inner = re.sub(r"\b\d+\b", lambda _: random.choice(_NUMBERS), text[2:-1])
            container[key] = "${" + random.choice(_WRAPPINGS).replace("@", inner) + "}"


def _change(random, container, key):
    value = container[key]
    donor, donor_key = random.choice(list(places(random.choice(samples()))))
    given = copy.deepcopy(donor[donor_key])
    way = random.randrange(10)
    if way == 0 and len(container) > 1:
        del container[key]
    elif way == 1:
        container[key] = copy.deepcopy(random.choice(ODD_VALUES + ODD_TEXTS))
    elif way == 2 and isinstance(container, dict):
        container[random.choice([*ODD_TEXTS, str(donor_key)])] = container.pop(key)
    elif way == 2:
        container.append(copy.deepcopy(value))
    elif way == 3:
        container[key] = random.choice([given, [value], {"a": value}])
    elif isinstance(value, str) and "${" in value:
        container[key] = _respliced(random, value)
    elif isinstance(value, str) and value.split(" ")[0] in TYPES:
        container[key] = declaration(random, TYPES[:5])
    elif isinstance(value, str):
        container[key] = random.choice(_expressions())
    elif isinstance(value, dict):
        value[str(donor_key)] = given
    else:
        container[key] = given


@cache
def _expressions():
    values = (container[key] for container, key in places(samples()))
    return sorted({value for value in values if isinstance(value, str) and "${" in value})


def _respliced(random, text):
    other = random.choice(_expressions())
    if random.random() < 0.4:
        shapes = ("${dyn(%s) == dyn(%s)}", "${[%s, %s]}", "${true ? %s : %s}", "${(%s)[%s]}")
        return random.choice(shapes) % (text[2:-1], other[2:-1])
    words = _WORD.findall(text)
    at = random.randrange(len(words))
    alike = [word for word in _WORD.findall(other) if word.isalnum() == words[at].isalnum()]
    words[at] = random.choice(alike or ODD_TEXTS)
    return "".join(words)


def declaration(random, names=TYPES):
    text = "".join(random.choices(["[]", "map[string]"], k=random.choice([0, 0, 0, 1, 1, 2])))
    text += random.choice(names)
    keys = random.choices(list(MARKERS), k=random.choice([0, 1, 1, 2, 3]))
    markers = [
        f"{key}={random.choice(MARKERS[key] if random.random() < 0.9 else ODD_TEXTS)}"
        for key in keys
    ]
    return f"{text} | {' '.join(markers)}" if markers else text
