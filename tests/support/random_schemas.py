"""Seeded schemas, near relatives of them, and values to try on them."""

import copy

PRESERVES = "x-kubernetes-preserve-unknown-fields"
NAMES = ("a", "b", "c")
BIG = 2**40  # past clingo's integers
NUMBERS = (-1, 0, 1, 2, 3, BIG, BIG + 1)
TEXTS = ("", "a", "b", "ab", "abc", "A1")
SCALARS = (*NUMBERS, -0.5, 0.5, 1.5, 2.5, *TEXTS, True, False, None)

# Each type's keywords and their settings. The rules model the first table in full.
MODELLED = {
    "string": {
        "minLength": (0, 1, 2),
        "maxLength": (1, 2, 3),
        "enum": (["a"], ["a", "b"], ["ab", "a", "abc"]),
        "default": ("a", "ab"),
    },
    "integer": {
        "minimum": (0, 1, 1.5, BIG),
        "maximum": (2, 3, BIG, BIG + 1),
        "exclusiveMinimum": (True,),
        "enum": ([1, 2], [0, 1, 2, 3]),
        "default": (1, 2),
    },
    "number": {"minimum": (0, 0.5, 1), "maximum": (1, 2.5), "exclusiveMaximum": (True,)},
    "boolean": {"default": (True,), "nullable": (True,)},
    "array": {"minItems": (0, 1, 2), "maxItems": (0, 1, 3), "default": ([],)},
    "object": {
        "required": (["a"], ["a", "b"], []),
        "default": ({},),
        PRESERVES: (True,),
        "nullable": (True,),
    },
}
OPAQUE = {
    "string": {"pattern": ("^a", "^[a-z]+$", "b$"), "format": ("hostname", "password")},
    "integer": {"multipleOf": (2,), "x-kubernetes-validations": ([{"rule": "self != 2"}],)},
    "array": {"x-kubernetes-list-type": ("set",)},
    "object": {
        "maxProperties": (1, 2),
        "x-kubernetes-validations": ([{"rule": "!has(self.a)"}], [{"rule": "has(self.b)"}]),
    },
}


def random_schema(rng, opaque=False, depth=2):
    kinds = ["string", "integer", "number", "boolean"] + [
        "array",
        "object",
        "object",
        "map",
    ] * depth
    kind = rng.choice(kinds)
    schema = {"type": "object" if kind == "map" else kind}
    if kind == "array":
        schema["items"] = random_schema(rng, opaque, depth - 1)
    elif kind == "map":
        schema["additionalProperties"] = random_schema(rng, opaque, depth - 1)
    elif kind == "object":
        names = NAMES[: rng.randint(0, 3)]
        schema["properties"] = {name: random_schema(rng, opaque, depth - 1) for name in names}
    for _ in range(rng.randint(0, 2)):
        _toggle(rng, schema, opaque)
    return schema


def relative(rng, schema, opaque=False):
    """A copy with one small edit."""
    edited = node = copy.deepcopy(schema)
    while _children(node) and rng.random() < 0.6:
        node = rng.choice(_children(node))
    roll = rng.random()
    if roll < 0.1:
        node.clear()
        node.update(random_schema(rng, opaque, 1))
    elif roll < 0.3 and "properties" in node:
        if not node["properties"].pop(name := rng.choice(NAMES), None):
            node["properties"][name] = random_schema(rng, opaque, 0)
    else:
        _toggle(rng, node, opaque)
    return edited


def random_value(rng, schema):
    """A value with roughly the schema's form."""
    kind = schema.get("type")
    if kind is None or rng.random() < 0.08:
        return rng.choice((*SCALARS, {"a": 1}, []))
    if kind == "array":
        return [random_value(rng, schema["items"]) for _ in range(rng.randint(0, 4))]
    if kind == "object":
        declared = schema.get("properties", {})
        rest = schema.get("additionalProperties", {})
        names = declared if declared and not schema.get(PRESERVES) else (*NAMES, "z")
        return {n: random_value(rng, declared.get(n, rest)) for n in names if rng.random() < 0.6}
    pools = {"string": TEXTS, "integer": NUMBERS, "boolean": (True, False)}
    return rng.choice(pools.get(kind, (*NUMBERS, -0.5, 0.25, 0.5, 1.5, 2.5)))


def _children(schema):
    below = [schema[key] for key in ("items", "additionalProperties") if key in schema]
    return [*below, *schema.get("properties", {}).values()]


def _toggle(rng, schema, opaque):
    keywords = MODELLED[schema["type"]] | (OPAQUE.get(schema["type"], {}) if opaque else {})
    if "additionalProperties" in schema:
        del keywords["required"]
    if opaque and schema.get("items", {}).get("properties") and rng.random() < 0.4:
        keys = list(schema["items"]["properties"])[: rng.randint(1, 2)]
        schema.update({"x-kubernetes-list-type": "map", "x-kubernetes-list-map-keys": keys})
        return
    keyword = rng.choice(sorted(keywords))
    if keyword == "x-kubernetes-list-type":
        schema.pop("x-kubernetes-list-map-keys", None)
    if keyword in schema and rng.random() < 0.6:
        del schema[keyword]
    else:
        schema[keyword] = copy.deepcopy(rng.choice(keywords[keyword]))
