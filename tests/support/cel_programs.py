"""Random CEL, mostly well typed, from the table of signatures and a stock of awkward values."""

import re

from kro_logic.cel.signatures import signatures

TEXTS = [
    *("", "a", "abc", "a,b,,c", ",", " x\u00a0", "héllo😀", "A<b>&\n", "true", "T", "-7", "+007"),
    *("1.5", "1e3", "0x1p-2", "inf", "NaN", "9223372036854775808", "aGk=", "aGk", "a*", "(", "^.$"),
    *("%s", "%d|%s", "%.2f", "%e", "%x", "%b %o", "%%%", "%.0e", "UTC", "+05:30", "-02:00"),
    *("Asia/Kathmandu", "America/New_York", "Mars/Olympus", "1h30m", "-1.5s", "2d", ".5ms", "1µs"),
    *("2024-02-29T23:59:59.5+01:00", "0001-01-01T00:00:00Z", "2024-01-15", '{"a": [1, null]}'),
    *("[1e400]", '"\\ud800"', "uuid", "a-", "a.b/c"),
]
SPELLINGS = {
    "quantity": [
        *("1", "0", "1k", "1.5k", "2000m", "1.0", "1Gi", "1.5Gi", "1Pi", "8Ei", "-3e2", "1e19"),
        *("1e-10", "5.", ".5", "Gi", "Ei", "-", "1K", "0.0n", "9223372036854775807", "9E"),
    ],
    "semver": [
        *("1.2.3", "1.2.3-rc.1", "1.2.3-rc.10+b", "1.2.3-1", "1.10.0", "v1.2", "01.2.3", "1"),
        *("1.2-x", "1.2.3-01", "1.2.00-a", "1.2.3-rc"),
    ],
    "url": [
        *("https://Example.com:80/a b?x=1&x=2+3&y#z", "/path", "mailto:x", "host:8080", "a/b"),
        *("HTTP://[::1]:8/é", "http://u:p@h/%41%2f", "http://a/?x#%zz", "//h/p", "*", "http://h:x"),
        *("http://h#f", "http://a b/", "x://h:/?a;b&%zz&=", "http://[1.2.3.4]/", "file:///x"),
    ],
    "ip": [
        *("10.0.0.1", "127.0.0.1", "0.0.0.0", "224.0.0.5", "169.254.1.1", "255.255.255.255", "::"),
        *("::1", "fe80::1", "ff12::1", "2001:DB8::0:1", "::ffff:1.2.3.4", "::1.2.3.4", "1.2.3.04"),
    ],
    "cidr": ["10.0.0.1/8", "10.1.0.0/16", "0.0.0.0/0", "::1/128", "2001:db8::/32", "1.2.3.4/33"],
}
LEAVES = {
    "bool": ["true", "false"],
    "int": [*"0112233", "-1", "-7", "10", "9223372036854775807", "-9223372036854775808"],
    "uint": ["0u", "1u", "2u", "7u", "18446744073709551615u"],
    "double": [
        *("0.0", "-0.0", "1.0", "2.5", "-1.5", "1e6", "1e21", "1e-7", "1e308", "1234.5678"),
        *("9223372036854775808.0", "(0.0 / 0.0)", "(1.0 / 0.0)"),
    ],
    "string": list(map(ascii, TEXTS)),
    "bytes": ["b''", "b'abc'", r"b'\xc3\xa9'", r"b'\x00>?'"],
    "duration": [f"duration('{text}')" for text in ("0", "90m", "-1.5s", "1ns", "2562047h")],
    "timestamp": [
        "timestamp(0)",
        "timestamp('2024-02-29T23:59:59.25-08:00')",
        "timestamp('0001-01-01T00:00:00Z')",
        "timestamp('9999-12-31T23:59:59Z')",
    ],
    'object("kro.run.Runtime")': ["runtime"],
}
COMPOUND = ["list(int)", "list(string)", "list(dyn)", "map(string,int)", "map(int,dyn)"]
TYPES = [*list(LEAVES)[:-1], *COMPOUND, "optional(int)", "optional(string)", "dyn"]


def call_text(signature, arguments):
    name = signature.name
    if name == "newCondition":
        return "runtime.newCondition({type: 'A', status: 'True'})"
    if signature.member:
        return f"({arguments[0]}).{name}({', '.join(arguments[1:])})"
    if name == "@in":
        name = "_ in _"
    if "_" in name:
        return "(" + name.replace("_", "({})").format(*arguments) + ")"
    return f"{name}({', '.join(arguments)})"


def parameters_of(wanted):
    inside = wanted.partition("(")[2][:-1]
    return inside.split(",", 1) if wanted.startswith("map") else [inside]


class Programs:
    """`mistakes` is the share of operands that have any type, hidden by `dyn`."""

    def __init__(self, random, libraries, mistakes=0.03):
        self.random = random
        self.signatures = [each for each in signatures() if each.library in libraries]
        self.mistakes = mistakes
        self.names = []  # the variables in scope, with their types

    def any(self, depth):
        return self.call(self.random.choice(self.signatures), depth)

    def call(self, signature, depth, bound=None):
        bound = {"a": self.random.choice(TYPES), "b": self.random.choice(TYPES)} | (bound or {})
        if any("map(var(a)" in each for each in signature.parameters):
            bound["a"] = self.random.choice(["string", "int", "bool", "uint"])
        arguments = [
            self.of(re.sub(r"var\((.)\)", lambda variable: bound[variable[1]], each), depth - 1)
            for each in signature.parameters
        ]
        spelling = (
            signature.name.lower().partition(".")[0].removeprefix("is").removeprefix("contains")
        )
        if spelling in SPELLINGS and "string" in signature.parameters:
            text = self.random.choice(SPELLINGS[spelling])
            arguments[signature.parameters.index("string")] = ascii(text)
        return call_text(signature, arguments)

    def of(self, wanted, depth):
        roll = self.random.random()
        if (named := [name for name, kind in self.names if kind == wanted]) and roll < 0.4:
            return self.random.choice(named)
        if wanted == "dyn" or roll > 1 - self.mistakes:
            return "dyn(null)" if roll < 0.05 else f"dyn({self.of(self.some_type(), depth - 1)})"
        makers = [each for each in self.signatures if each.result == wanted]
        if wanted.startswith(("object", "opaque")) and makers:
            return self.call(self.random.choice(makers) if depth > 0 else makers[0], depth)
        if depth <= 0 or roll < 0.5 or wanted.startswith("object"):
            return self.literal(wanted, depth)
        if makers and roll < 0.75:
            return self.call(self.random.choice(makers), depth)
        return self.form(wanted, depth - 1)

    def some_type(self):
        return self.random.choice(TYPES[:-1])

    def literal(self, wanted, depth):
        if wanted in LEAVES:
            return self.random.choice(LEAVES[wanted])
        inner, count = parameters_of(wanted), self.random.choice([0, 1, 2, 2, 3])
        if wanted.startswith("optional"):
            return f"optional.of({self.of(inner[0], depth - 1)})" if count else "optional.none()"
        if wanted.startswith("list"):
            return f"[{', '.join(self.of(inner[0], depth - 1) for _ in range(count))}]"
        entries = (f"{self.of(inner[0], 0)}: {self.of(inner[1], depth - 1)}" for _ in range(count))
        return f"{{{', '.join(entries)}}}"

    def form(self, wanted, depth):
        """A macro or a selection. In a form, `<type>` is an expression, and `v` a variable."""
        item, variable = self.some_type(), f"v{len(self.names)}"
        forms = [
            f"cel.bind(v, <{item}>, <<{wanted}>>)",
            f"(<bool> ? <{wanted}> : <{wanted}>)",
            f"(<map(string,{wanted})>).abc",
            f"(<list({wanted})>)[<int>]",
            f"(<map(string,list({wanted}))>).?a[0].orValue(<{wanted}>)",
            f"(<optional({item})>).optMap(v, <<{wanted}>>).value()",
        ]
        if wanted == "bool":
            forms += [f"(<list({item})>).{name}(v, <<bool>>)" for name in ("all", "exists")]
            forms += [f"(<list({item})>).exists_one(v, <<bool>>)", f"has((<{item}>).a)"]
            forms += [f"(<map(int,{item})>).all(k, v, <<bool>>)", "has((<dyn>).?a.abc)"]
        elif wanted.startswith("list"):
            inner = parameters_of(wanted)[0]
            forms += [
                f"(<list({item})>).map(v, <<{inner}>>)",
                f"(<list({item})>).map(v, <<bool>>, <<{inner}>>)",
                f"(<list({item})>).transformList(i, v, <<{inner}>>)",
                f"(<{wanted}>).filter(w, <bool>)",
                f"(<{wanted}>).sortBy(w, w)",
                f"[?<optional({inner})>, <{inner}>]",
            ]
        elif wanted.startswith("map"):
            key, value = parameters_of(wanted)
            forms += [
                f"(<map({key},{item})>).transformMap(k, v, <<bool>>, <<{value}>>)",
                f"(<list({item})>).transformMapEntry(i, v, <<{wanted}>>)",
                f"{{<{key}>: <{value}>, ?<{key}>: <optional({value})>}}",
            ]

        def fill(hole):
            self.names += [(variable, item)] * len(hole[1])
            text = self.of(hole[2], depth)
            del self.names[len(self.names) - len(hole[1]) :]
            return text

        return re.sub(r"<(<?)(.+?)>+", fill, re.sub(r"\bv\b", variable, self.random.choice(forms)))
