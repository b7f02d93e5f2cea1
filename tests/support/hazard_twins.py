"""Pairs of small RGDs: some legal instance breaks the first, and none breaks the second.

`S` stands for `schema.spec`. In any string, `«a|b»` is `a` in the broken twin and `b` in the
sound one, and `«a¦b»` is the same for texts that hold `|`.
"""

# ruff: noqa: E501  (the table has one pair a line)

import json
import re

from rgd_files import config_map, manifest, rgd
from schema_samples import crd

REQUIRED = "string | required=true"
WORD = 'string | required=true pattern="^[a-z]{1,10}$"'
TEXTS = "[]string | required=true"
TEXT_MAP = "map[string]string | required=true"
WORDS = "[]Word | required=true maxItems=10"
FLAG = "boolean | default=false"
TYPES = {
    "Word": 'string | pattern="^[a-z]{1,10}$"',
    "Slug": 'string | pattern="^[a-z]([a-z-]{0,8}[a-z])?$"',
    "Digit": "integer | minimum=1 maximum=30",
    "User": {"login": WORD, "email": "string", "groups": "[]string"},
    "Db": {"host": "string", "port": "integer", "enabled": "boolean"},
}
TEXT, OBJECT = {"type": "string"}, {"type": "object"}
WIDGET_FIELDS = {
    "tier": {**TEXT, "enum": ["small", "large"]},
    "replicas": {"type": "integer", "minimum": 1, "maximum": 10},
    "weight": {"type": "integer", "minimum": 0, "exclusiveMinimum": True},
    "step": {"type": "integer", "multipleOf": 5},
    "ratio": {"type": "number", "minimum": 0, "maximum": 1},
    "code": {**TEXT, "minLength": 3, "maxLength": 12},
    "slug": {**TEXT, "pattern": "^[a-z]+$"},
    "zones": {"type": "array", "minItems": 1, "maxItems": 3, "items": TEXT},
    "tags": {"type": "array", "x-kubernetes-list-type": "set", "items": TEXT},
    "ports": {"type": "array", "items": {"type": "integer", "minimum": 1, "maximum": 65535}},
    "backend": {**OBJECT, "required": ["host"], "properties": {"host": TEXT, "path": TEXT}},
    "limits": {**OBJECT, "maxProperties": 2, "additionalProperties": {**TEXT, "maxLength": 4}},
    "values": {**OBJECT, "x-kubernetes-preserve-unknown-fields": True},
    "count": {"type": "integer"},
    "enabled": {"type": "boolean"},
    "text": TEXT,
    "args": {"type": "array", "items": TEXT},
    "env": {**OBJECT, "additionalProperties": TEXT},
}
WIDGET_CRD = crd(kind="Widget", **WIDGET_FIELDS)


def value(code, **directives):
    return config_map("config", {"value": "${" + code + "}"}, **directives)


def widget(**spec):
    return {"id": "widget", "template": manifest("Widget", "main", "example.com/v1", spec=spec)}


def free(code):
    return widget(values={"entry": "${" + code + "}"})


def named(name, id="config", **directives):
    return config_map(id, name=name, **directives)


def of_kind(kind, name, api_version="v1", **fields):
    return {"id": "main", "template": manifest(kind, name, api_version, **fields)}


def service(name="web", port=80):
    return of_kind("Service", name, spec={"ports": [{"port": port}]})


def when(*conditions):
    return ["${" + condition + "}" for condition in conditions]


def each(**dimensions):
    return [{name: "${" + code + "}"} for name, code in dimensions.items()]


def number(markers=""):
    return f"integer | required=true {markers}".strip()


def matching(pattern, markers=""):
    return f'{REQUIRED} pattern="{pattern}" {markers}'.strip()


def twin(spec, *resources, **schema):
    listed = [value(each) if isinstance(each, str) else each for each in resources]
    return spec, listed, schema


def spelt(case, kind, is_broken):
    """One twin of a pair, as an RGD."""
    spec, resources, schema = case
    text = json.dumps(rgd(resources, spec, kind, **{"types": TYPES, **schema}), ensure_ascii=False)

    def choose(found):
        return found[1].split("¦" if "¦" in found[1] else "|")[not is_broken]

    text = re.sub("«(.*?)»", choose, text).replace('=true "', '=true"')
    return json.loads(re.sub(r"\bS\b", "schema.spec", text))


# fmt: off
POD = {"spec": {"restartPolicy": "Never", "containers": [{"name": "job", "image": "job"}]}}
CRON = {"schedule": "@daily", "jobTemplate": {"spec": {"template": POD}}}
CACHE = named("cache", "cache", includeWhen=when("S.cache"))
SHARDS = named("shard-${string(i)}", "shards", forEach=each(i="lists.range(S.n)"))

TWINS = {
    "absent-value": [
        twin({"a": 'string«¦ | default=""»'}, "S.a"),
        twin({"db": "Db"}, "«S.db.?host|S.?db.host».orValue('x')"),
        twin({"a": "string"}, "S.?a.«value()|orValue('')»"),
        twin({"db": "Db"}, "has(«S.db|S.?db».host) ? S.db.host : 'x'"),
        twin({"db": "Db | required=true"}, "S.?db.enabled.orValue(false) ? «S.db.host|S.db.?host.orValue('')» : ''"),
        twin({"a": "string", "b": "string"}, "S.?«b|a».hasValue() ? S.a : ''"),
        twin({"a": "string", "b": "string"}, "S.?a.or(«optional.of(S.b)|S.?b»).orValue('')"),
        twin({"a": "string", "b": "string"}, "S.?a.optMap(v, v + «S.b|S.a»).orValue('')"),
        twin({"db": "Db"}, "S.?db.«optMap(d, d.host)|optFlatMap(d, d.?host)».orValue('')"),
        twin({"a": "string"}, widget(env="${{«'k': S.a|?'k': S.?a»}}")),
        twin({"a": "string"}, widget(args="${[«S.a|?S.?a»]}")),
        twin({"tags": "[]string«¦ | default=[]»"}, "size(S.tags) > 0 ? S.tags[0] : ''"),
        twin({"m": TEXT_MAP}, "«size(S.m) > 0|has(S.m.k)» ? S.m.k : ''"),
        twin({"m": 'map[string]string | default={"k":"v"}'}, "S.m[«'k']|?'k'].orValue('')»"),
        twin({"m": "map[string]integer | required=true"}, "S.m.all(k, S.m[«'a'|k»] > 0) ? 'a' : 'b'"),
        twin({"m": TEXT_MAP, "o": TEXT_MAP}, "S.m.map(k, S.«o|m»[k]).join(',')"),
        twin({"m": TEXT_MAP, "keys": TEXTS}, "S.keys«|.filter(k, k in S.m)».map(k, S.m[k]).join(',')"),
        twin({"m": "map[string]Db | required=true"}, "S.m.transformList(k, v, «|has(v.host), »v.host).join(',')"),
        twin({"m": TEXT_MAP}, "«{'a': ''}|{'k': ''}».merge(S.m)['k']"),
        twin({"m": TEXT_MAP, "k": f'{REQUIRED} enum="a,b"'}, "'a' in S.m«| && 'b' in S.m» ? S.m[S.k] : ''"),
        twin({"k": REQUIRED}, "«true|S.k in ['a', 'b']» ? {'a': '1', 'b': '2'}[S.k] : ''"),
        twin({"n": number("minimum=1 maximum=«3|2»")}, "{1: 'a', 2: 'b'}[S.n]"),
        twin({"a": "string"}, "cel.bind(ok, «!|»has(S.a), ok ? S.a : '')"),
        twin({"a": "string", "b": "string"}, "cel.bind(v, S.a, has(S.«b|a») ? v : '')"),
        twin({"users": "[]User | required=true"}, "S.users.exists(u, «|has(u.email) && »u.email == 'a') ? 'a' : 'b'"),
        twin({"users": "[]User | required=true"}, "S.users.exists_one(u, u.«email|login» == 'a') ? 'a' : 'b'"),
        twin({"users": "[]User | required=true"}, "string(size(S.users.filter(u, u.«email|login» != '')))"),
        twin({"users": "[]User | required=true"}, "S.users.map(u, «true|has(u.groups)», u.groups.map(g, g + u.login).join(',')).join(';')"),
        twin({"users": "[]User | required=true minItems=1"}, "S.users[0].«email|login»"),
        twin({"users": "[]User | required=true"}, "S.users.first().optMap(u, u.«email|login»).orValue('')"),
        twin({"users": "[]User | required=true"}, "S.users.sortBy(u, u.«email|login»).map(u, u.login).join(',')"),
        twin({"users": '[]User | required=true maxItems=5 validation="self.«exists|all»(u, has(u.email))"'}, "S.users.map(u, u.email).join(',')"),
        twin({"users": "[]User | required=true maxItems=9 listType=map listMapKey=login"}, value("u.email", name="${u.login}", forEach=each(u="S.users«|.filter(u, has(u.email))»"))),
        twin({"a": "string", "n": number("minimum=0 maximum=3")}, value("«S.a|string(i) + S.a»", name="c${string(i)}", forEach=each(i="lists.range(has(S.a) ? S.n : 0)"))),
        twin({"words": "[]Word | maxItems=9 uniqueItems=true"}, named("${w}", forEach=each(w="«S.words|S.?words.orValue([])»"))),
        twin({"db": "Db | required=true validation=\"«!has(self.host) || ¦»self.host == 'x'\""}, "S.db.host"),
        twin({"db": 'Db | «¦required=true »validation="has(self.host)"'}, "S.db.host"),
        twin({"db": 'Db | required=true validation="has(self.host) «!=|==» has(self.port)"'}, "has(S.db.port) ? S.db.host : ''"),
        twin({"n": number("minimum=0"), "a": "string"}, value("S.n > 100 ? S.a : ''", includeWhen=when("has(S.a) || S.n «<= 101¦<= 100»"))),
        twin({"n": number("minimum=0 maximum=«40|30»"), "a": "string"}, "S.n * 3 - 5 > 100 ? S.a : ''"),
        twin({"n": number("maximum=«51|50»"), "m": number("minimum=50"), "a": "string"}, "S.n > S.m ? S.a : ''"),
        twin({"r": "float | required=true maximum=«0.6|0.5»", "a": "string"}, "S.r > 0.5 ? S.a : ''"),
        twin({"e": f'{REQUIRED}«| enum="dev,test"»', "a": "string"}, "S.e.startsWith('prod') ? S.a : ''"),
        twin({"e": f'{REQUIRED}«| enum="dev,test"»', "a": "string"}, "S.e.lowerAscii() + '-eu' == 'prod-eu' ? S.a : ''"),
        twin({"l": f"{TEXTS} maxItems=«6|5»", "a": "string"}, "size(S.l) > 5 ? S.a : ''"),
        twin({"l": TEXTS, "a": "string"}, "'x' in S.l«| && has(S.a)» ? S.a : ''"),
        twin({"on": "boolean"}, named("a", includeWhen=when("S.«|?»on"))),
        twin({"extra": "object | required=true"}, "string(S.extra.«mode|?mode.hasValue()»)"),
        twin({"a": "string"}, config_map("config", {"one": "${has(S.a) ? 'a' : 'b'}-${«S.a|''»}"})),
        twin({}, config_map("base", {"a": "1"}), "base.data.«b|a»"),
        twin({}, value("schema.metadata.«generateName|uid»")),
        twin({"a": "string"}, {"id": "ext", "externalRef": manifest("Secret", "${«S.a|S.?a.orValue('a')»}")}),
        twin({"a": "string"}, {"id": "ext", "externalRef": manifest("ConfigMap", "a")}, "ext.data.mode == 'on' ? «S.a|''» : ''"),
        twin({"m": "map[string]map[string]string | required=true"}, "'a' in S.m«| && 'b' in S.m['a']» ? S.m['a']['b'] : ''"),
        twin({"m": "map[string]Db | required=true"}, "has(S.m.main) ? S.m.main.«host|?host.orValue('')» : ''"),
        twin({"m": TEXT_MAP, "e": f'{REQUIRED} enum="a,b"'}, "S.e + '-x' in S.m ? S.m[S.e + '-«y|x»'] : ''"),
        twin({"m": TEXT_MAP}, "S.m.exists(k, k.startsWith('a')) ? S.m[«'a'|S.m.filter(k, true).sort()[0]»] : ''"),
        twin({"m": TEXT_MAP}, "S.m.transformMap(k, v, «v != ''|true», v).size() < size(S.m) ? S.m['a'] : ''"),
        twin({"m": f'{TEXT_MAP} validation="size(self) «> 0|== 1 && has(self.a)»"'}, "S.m.a"),
        twin({"m": f"{TEXT_MAP} validation=\"['a', '«c|b»'].all(k, k in self)\""}, "S.m.b"),
        twin({"m": TEXT_MAP}, "size(S.m) > «2|2 && 'a' in S.m» ? S.m.a : ''"),
        twin({"users": "[]User | required=true"}, "size(S.users) > 3 ? S.users[3].«email|login» : ''"),
        twin({"users": "[]User | required=true"}, "size(S.users) > 1 && has(S.users[«0|1»].email) ? S.users[1].email : ''"),
        twin({"users": "[]User | required=true"}, "S.users.map(u, «u|u.?email»).map(e, e.«email|orValue('')»).join(',')"),
        twin({"users": '[]User | default=[{"login":"a","email":"b"}]'}, "S.users.map(u, u.«email|login»).join(',')"),
        twin({"namespace": "string«¦ | default=a»"}, "S.__namespace__"),
        twin({"a": "string", "s": matching("^[a-z]{2}-[0-9]{«2|3»}$")}, "size(S.s) == 5 ? S.a : ''"),
        twin({"a": "string", "s": REQUIRED}, "S.s.startsWith('x') && S.s.endsWith('y')«| && false» ? S.a : ''"),
        twin({"a": "string", "s": REQUIRED}, "S.s.matches('^v[0-9]+[.][0-9]+$')«| && has(S.a)» ? S.a : ''"),
        twin({"a": "string", "s": f'{REQUIRED} enum="1Gi,«9Gi|2Gi»"'}, "quantity(S.s).isGreaterThan(quantity('8Gi')) ? S.a : ''"),
        twin({"a": "string"}, "schema.metadata.namespace == 'prod'«| && has(S.a)» ? S.a : ''"),
        twin({"a": "string"}, config_map("base", {"mode": "${has(S.a) ? 'on' : 'off'}"}), "base.data.mode == '«off|on»' ? S.a : ''"),
    ],
    "index-out-of-range": [
        twin({"l": f"{TEXTS} minItems=«2|3»"}, "S.l[2]"),
        twin({"l": TEXTS}, value("S.l[1]", includeWhen=when("size(S.l) > «0|1»"))),
        twin({"l": TEXTS}, "«S.l[size(S.l) - 1]|S.l.last().orValue('')»"),
        twin({"l": "[]string"}, "«S.?l.orValue([])[0]|S.?l[0].orValue('')»"),
        twin({"l": TEXTS, "i": number("«|minimum=0»")}, "S.i < size(S.l) ? S.l[S.i] : ''"),
        twin({"l": TEXTS, "i": number("minimum=0")}, "S.i «<=|<» size(S.l) ? S.l[S.i] : ''"),
        twin({"l": f"{TEXTS} minItems=3", "i": number("minimum=0 maximum=«30|2»")}, "S.l[S.i]"),
        twin({"i": number("«|minimum=0»")}, "['a', 'b', 'c'][S.i % 3]"),
        twin({"i": number("minimum=0")}, "['a', 'b', 'c'][S.i % «4|3»]"),
        twin({"i": number("minimum=«0|1» maximum=3")}, "['a', 'b', 'c'][S.i - 1]"),
        twin({"l": f"{TEXTS} minItems=1"}, "S.l.«filter|map»(x, «x != ''|x»)[0]"),
        twin({"l": f"{TEXTS} minItems=1"}, "«S.l|(S.l + ['a1'])».filter(x, x.startsWith('a'))[0]"),
        twin({"l": f"{TEXTS} minItems=2«| uniqueItems=true» maxItems=9"}, "S.l.distinct()[1]"),
        twin({"l": f"{TEXTS}«| minItems=1»"}, "S.l.sort()[0]"),
        twin({"l": "[][]string | required=true minItems=1"}, "S.l[0][«0]|?0].orValue('')»"),
        twin({"l": TEXTS}, "S.l.map(p, p.split('=')[«1|0»]).join(',')"),
        twin({"l": TEXTS}, "«true|'a' in S.l» ? S.l[S.l.indexOf('a')] : ''"),
        twin({"s": f"{REQUIRED}«| minLength=1»"}, "S.s.split('')[0]"),
        twin({"s": REQUIRED}, "S.s.contains('/') ? S.s.split('/')[«2|1»] : ''"),
        twin({"s": f'{REQUIRED} enum="a:1,«b|b:2»"'}, "S.s.split(':')[1]"),
        twin({"s": matching("^[a-z]+(/[a-z]+)«*|+»$")}, "S.s.split('/')[1]"),
        twin({"s": matching("^[a-z]«+|+[0-9]»")}, "S.s.findAll('[0-9]')[0]"),
        twin({"m": TEXT_MAP}, "«true|size(S.m) != 0» ? S.m.map(k, k).sort()[0] : ''"),
        twin({"n": number("minimum=«0|1» maximum=5")}, SHARDS, "shards[0].metadata.name"),
        twin({"n": number("minimum=«0|1» maximum=50")}, SHARDS, "S.n < 9 ? shards[0].metadata.name : ''"),
        twin({"l": TEXTS}, named("a", includeWhen=when("«true|S.l != []»", "S.l[0] == 'a'"))),
        twin({"a": TEXTS, "b": TEXTS}, "size(S.a) «<=|==» size(S.b) + 0 ? S.b.transformList(i, v, S.a[i]).join(',') : ''"),
        twin({"l": TEXTS}, "S.l.transformList(i, v, «true|i + 1 < size(S.l)», S.l[i + 1]).join(',')"),
        twin({"l": f"{TEXTS} minItems=1", "n": number("minimum=0 maximum=20")}, value("S.l[i«| % size(S.l)»]", name="c${string(i)}", forEach=each(i="lists.range(S.n)"))),
        twin({"l": f"{TEXTS} minItems=1"}, "S.l.slice(«1|0», size(S.l))[0]"),
        twin({"l": "[][]string | required=true minItems=1"}, "(S.l.flatten()«| + ['a']»)[0]"),
        twin({"l": TEXTS}, "size(S.l) >= 10 ? S.l[«10|9»] : ''"),
        twin({"s": matching("^[0-9]+[.][0-9]+«([.][0-9]+)?|[.][0-9]+»$")}, "S.s.split('.')[2]"),
        twin({"s": REQUIRED}, "S.s.contains('=') ? S.s.split('=', «1|2»)[1] : ''"),
        twin({}, "schema.metadata.name.split('-')[«1|0»]"),
        twin({"s": matching("^[0-9]$")}, "['a', 'b'][int(S.s)«| % 2»]"),
    ],
    "evaluation-error": [
        twin({"n": number("minimum=«0|1»")}, "string(7 % S.n)"),
        twin({"n": number("minimum=«1|2» maximum=500")}, "string(7 / (S.n - 1))"),
        twin({"n": number("minimum=0 maximum=«500|49»")}, "string(7 / (50 - S.n))"),
        twin({"a": number("minimum=0 maximum=«99|49»"), "b": number("minimum=50 maximum=99")}, "string(7 / (S.a - S.b))"),
        twin({"a": number("minimum=«1|100» maximum=900")}, "string(7 / (S.a / 100))"),
        twin({"a": number("«|minimum=0»"), "b": number("maximum=-1")}, "string(S.a / S.b)"),
        twin({"n": number("«|minimum=0» maximum=64")}, "string(S.n * 1024)"),
        twin({"n": number("«|minimum=0»")}, "string(-S.n)"),
        twin({"a": number("minimum=0"), "b": number("«|minimum=0»")}, "string(S.a - S.b)"),
        twin({"a": number("minimum=0 maximum=4000000000"), "b": number("minimum=0 maximum=«4000000000|9»")}, "string(S.a * S.b)"),
        twin({"l": "[]«integer|Digit» | required=true"}, "string(S.l.sum())"),
        twin({"l": "[]integer | required=true"}, "string(S.l«|.filter(n, n != 0)».map(n, 100 / n).size())"),
        twin({"n": number("minimum=«0|1» maximum=99")}, "string(uint(S.n) - 1u)"),
        twin({"r": "float | required=true«| minimum=0 maximum=9»"}, "string(int(S.r))"),
        twin({"s": matching("^[0-9]«{0,4}|{1,4}»$")}, "string(int(S.s))"),
        twin({"s": matching("^[0-9]{1,3}«([.][0-9])?|»$")}, "string(int(S.s))"),
        twin({"s": matching("^[0-9]{1,«19|18»}$")}, "string(int(S.s))"),
        twin({"s": matching("«|^»[0-9]+$", "maxLength=5")}, "string(int(S.s))"),
        twin({"s": matching("^«-?|»[0-9]{1,3}$")}, "string(uint(S.s))"),
        twin({"s": 'string | default="80"«| enum="80,443"»'}, "string(int(S.s))"),
        twin({"s": matching("^[a-z]+:«[a-z0-9]|[0-9]»{1,4}$")}, "string(int(S.s.split(':')[1]))"),
        twin({"s": matching("^[0-9]{1,3}«(Gi|Mi)¦Gi»$")}, "string(int(S.s.replace('Gi', '')))"),
        twin({"s": matching("^[0-9]{1,3}[«smhd|smh»]$")}, "string(duration(S.s))"),
        twin({"s": matching("^[0-9]{1,3}(s|m|h«|d¦»)$")}, "string(duration(S.s))"),
        twin({"s": matching("^[0-9]«+|{1,3}»h$")}, "string(duration(S.s))"),
        twin({"n": number("minimum=0«| maximum=99»")}, "string(duration(string(S.n) + 'h'))"),
        twin({"s": matching("^2030-«[0-9]{2}|0[1-9]»-01T00:00:00Z$")}, "string(timestamp(S.s))"),
        twin({"s": f'{REQUIRED} enum="true,«yes|false»"'}, "string(bool(S.s))"),
        twin({"s": matching("^[0-9«.|»]{1,5}$")}, "string(double(S.s))"),
        twin({"s": REQUIRED}, "string(«'a'.matches(S.s)|S.s.matches('a')»)"),
        twin({}, "string(duration('1«d|h»'))"),
        twin({"s": f"{REQUIRED}«| minLength=1»"}, "S.s.charAt(1)"),
        twin({"s": REQUIRED}, "size(S.s) > «5|6» ? S.s.substring(0, 7) : S.s"),
        twin({"s": REQUIRED}, "«true|S.s.contains('-')» ? S.s.substring(0, S.s.indexOf('-')) : ''"),
        twin({"s": f"{REQUIRED} minLength=8", "n": number("minimum=0 maximum=«99|8»")}, "S.s.substring(0, S.n)"),
        twin({"l": f"{TEXTS} minItems=«1|2»"}, "S.l.slice(0, 2).join(',')"),
        twin({"l": "[]integer | required=true«| minItems=1»"}, "string(S.l.min())"),
        twin({"s": REQUIRED}, "«true|isQuantity(S.s)» ? string(sign(quantity(S.s))) : ''"),
        twin({"s": matching("^[1-9]«m?|»$")}, "string(quantity(S.s).asInteger())"),
        twin({"s": REQUIRED}, "«true|isIP(S.s)» ? string(ip(S.s).family()) : ''"),
        twin({"s": matching("^«[0-9]{1,3}|[0-9]»[.]0[.]0[.]1$")}, "string(ip(S.s).family())"),
        twin({"s": f'{REQUIRED}«| enum="/a"»'}, "isURL(S.s) ? url(S.s).getHost() : ''"),
        twin({"s": f'{REQUIRED}«| enum="YQ"»'}, "string(size(base64.decode(S.s)))"),
        twin({"s": f'{REQUIRED}«| enum="1"»'}, free("json.unmarshal(S.s)")),
        twin({"a": REQUIRED}, "json.marshal({«80|'80'»: S.a})"),
        twin({"n": number("minimum=«0|1» maximum=20")}, "random.seededString(S.n, 'seed')"),
        twin({"n": number("minimum=«0|1»")}, named("a", includeWhen=when("10 / S.n > 1"))),
        twin({"n": number("minimum=«0|1» maximum=3")}, value("string(6 / i)", name="c${string(i)}", forEach=each(i="[S.n, 7]"))),
        twin({"n": number("minimum=«0|1»")}, named("a"), status={"share": "${size(config.metadata.name) / S.n}"}),
        twin({"n": number("minimum=0 maximum=«5000|1000»")}, SHARDS),
        twin({"a": number("minimum=0 maximum=100"), "b": number("minimum=1 maximum=100")}, "string(100 / («S.a % S.b|S.b»))"),
        twin({"n": number("minimum=1 maximum=1000")}, "S.n > 500 ? string(9 / (S.n % «7|7 + 1»)) : ''"),
        twin({"a": number(), "b": number()}, "S.b «!= 0|> 0» ? string(S.a / S.b) : ''"),
        twin({"n": number("minimum=0«| maximum=1000»")}, "string(timestamp('2030-01-01T00:00:00Z') + duration(string(S.n) + 's'))"),
        twin({"n": number("minimum=0«| maximum=1000»")}, "string(timestamp(S.n))"),
        twin({"n": number("minimum=0 maximum=«9000000000|8000000000»")}, "string(S.n * 1024 * 1024 * 1024)"),
        twin({"m": TEXT_MAP}, "'port' in S.m«| && S.m.port.matches('^[0-9]$')» ? string(int(S.m.port)) : ''"),
        twin({"l": "[]«string|Digit» | required=true"}, "string(S.l.map(p, int(p)).size())"),
        twin({"s": matching("^[0-9]{1,3}«%?|»$")}, "string(int(S.s))"),
        twin({"s": matching("^«[+-]{0,2}|[+]?»[0-9]{1,3}$")}, "string(int(S.s))"),
        twin({"s": matching("^[0-9]{1,3}«[a-zA-Z]{0,2}|(Mi)?»$")}, "string(sign(quantity(S.s)))"),
        twin({"s": matching("^20[0-9]{2}-«[0-9]{2}-[0-9]{2}|01-01T00:00:00Z»$")}, "string(timestamp(S.s))"),
        twin({"s": matching("^10[.]0[.]0[.]0/«[0-9]{1,2}|[12][0-9]»$")}, "string(cidr(S.s).prefixLength())"),
        twin({"s": matching("^«v?|»[1-9][.][0-9][.][0-9]$")}, "string(semver(S.s).major())"),
        twin({"s": matching("^[A-Za-z0-9]«+|{4}»$")}, "string(size(base64.decode(S.s)))"),
        twin({"s": f'{REQUIRED} enum="UTC,«Mars|+01:00»"'}, "string(timestamp('2030-01-01T00:00:00Z').getHours(S.s))"),
        twin({"a": number("minimum=0 maximum=«50|9»"), "b": number("minimum=10 maximum=50")}, "string(random.seededInt(S.a, S.b, 'seed'))"),
        twin({"s": f"{REQUIRED}«| minLength=3»"}, "S.s.substring(size(S.s) - 3)"),
        twin({"l": TEXTS}, "«true|size(S.l) > 0» ? lists.setAtIndex(S.l, 0, 'a').join(',') : ''"),
    ],
    "unwritable-value": [
        twin({}, free("«|string(»cidr('10.0.0.0/8')«|)»")),
        twin({}, free("{'a': [semver('1.0.0')«|.major()»]}")),
        twin({"n": number()}, free("«type(S.n)|S.n»")),
        twin({"r": "float | required=true minimum=«0|1»"}, free("1.0 / S.r")),
        twin({"n": number("minimum=«0|1»")}, widget(ratio="${1.0 / double(S.n)}")),
        twin({"r": "float | required=true«| minimum=0 maximum=9»"}, free("S.r * 10.0")),
        twin({"s": f'{REQUIRED} enum="1,«NaN|2»"'}, free("double(S.s)")),
        twin({"l": TEXTS}, free("S.l.transformMap«(i, v, v)|Entry(i, v, {string(i): v})»")),
        twin({"l": "[]integer | required=true"}, free("S.l.transformMapEntry(i, v, {«i|string(i)»: v})")),
        twin({"on": FLAG}, free("{«S.on|string(S.on)»: 'a'}")),
        twin({"s": 'string | enum="1Gi"'}, free("S.?s.optMap(v, «quantity(v)|v»)")),
        twin({"s": REQUIRED}, free("«ip('::1')|[dyn(S.s), dyn(1u), dyn(duration('1h'))]»")),
        twin({"l": "[]Db | required=true"}, free("«S.l + [dyn({'host': 'a'})]|[dyn({'host': 'a'})] + S.l»")),
        twin({"l": "[]map[string]string | required=true"}, free("«S.l + [{'host': 'a'}]|[{'host': 'a'}] + S.l»")),
        twin({"n": number()}, widget(args="${['--port', «S.n|string(S.n)»]}")),
        twin({"l": "[]«integer|string» | required=true"}, widget(args="${dyn(S.l)}")),
        twin({"m": "map[string]«boolean|string» | required=true"}, widget(env="${dyn(S.m)}")),
        twin({"s": REQUIRED}, widget(args="${dyn(«S.s|[S.s]»)}")),
        twin({"l": TEXTS}, widget(text="${dyn(S.l«|.join(',')»)}")),
        twin({"r": 'float | required=true minimum=«0|1» maximum=1'}, widget(count="${dyn(S.r)}")),
        twin({"s": REQUIRED}, widget(backend="${dyn({'host': S.s, '«port|path»': 'a'})}")),
        twin({"extra": "«object|map[string]integer» | required=true"}, widget(count="${S.extra.?n.orValue(1)}")),
        twin({"extra": "«object|map[string]string» | required=true"}, widget(text="a-${S.extra.?n.orValue('b')}")),
        twin({"extra": "«object|map[string]string» | required=true"}, widget(env="${S.extra}")),
        twin({"s": f"{REQUIRED} enum=\"«true|1»,2\""}, widget(count="${json.unmarshal(S.s)}")),
        twin({"n": number("minimum=0 maximum=9")}, named("a", metadata={"labels": {"n": "${dyn(«S.n|string(S.n)»)}"}})),
        twin({}, named("a"), status={"raw": "${«bytes|string»(config.metadata.name)}"}),
        twin({}, named("a"), status={"raw": "${«bytes|size»(config.metadata.name)}"}),
        twin({}, of_kind("ResourceQuota", "a", spec={"hard": {"cpu": "${«quantity|string»('1')}"}})),
    ],
    "constraint-violation": [
        twin({"n": number("minimum=1«| maximum=10»")}, widget(replicas="${S.n}")),
        twin({"n": number("minimum=«0|1»")}, widget(weight="${S.n}")),
        twin({"n": number("minimum=0 maximum=100")}, widget(step="${S.n«| * 5»}")),
        twin({"n": number()}, widget(replicas="${S.n > 10 ? 10 : «S.n|S.n < 1 ? 1 : S.n»}")),
        twin({"n": number()}, widget(replicas="${[«S.n|[S.n, 1].max()», 10].min()}")),
        twin({"n": number()}, {**widget(replicas="${S.n}"), "includeWhen": when("S.n > 0 && S.n <= «11|10»")}),
        twin({"n": number("minimum=«1|20» maximum=200")}, widget(replicas="${S.n / 20}")),
        twin({"n": number("minimum=0 maximum=900")}, widget(replicas="${S.n % 10«| + 1»}")),
        twin({"a": number("minimum=1 maximum=«6|5»"), "b": number("minimum=0 maximum=5")}, widget(replicas="${S.a + S.b}")),
        twin({"n": "integer | minimum=1 maximum=10"}, widget(replicas="${S.?n.orValue(«0|1»)}")),
        twin({"r": "float | required=true minimum=0 maximum=«1.5|1»"}, widget(ratio="${S.r}")),
        twin({"n": number("minimum=0 maximum=«101|100»")}, widget(ratio="${double(S.n) / 100.0}")),
        twin({"s": matching("^[a-z«0-9|»]+$")}, widget(slug="${S.s}")),
        twin({"s": matching("^[a-z]«*|+»$")}, widget(slug="${S.s}")),
        twin({"s": matching("^[a-z]+«|$»")}, widget(slug="${S.s}")),
        twin({"s": matching("^[a-zA-Z]+$")}, widget(slug="${S.s«|.lowerAscii()»}")),
        twin({"a": WORD, "b": WORD}, widget(slug="${S.a}«-|»${S.b}")),
        twin({"s": matching("^(small|large«|medium¦»)$")}, widget(tier="${S.s}")),
        twin({"s": REQUIRED}, widget(tier="${S.s «!= ''|in ['small', 'large']» ? S.s : 'small'}")),
        twin({"s": matching("^[a-z]{«2|3»,12}$")}, widget(code="${S.s}")),
        twin({"s": f"{REQUIRED} minLength=3 maxLength=12"}, widget(code="${S.s«.trim()|»}")),
        twin({"s": f"{REQUIRED} minLength=3"}, widget(code="${size(S.s) > «13|12» ? S.s.substring(0, 12) : S.s}")),
        twin({"a": f"{REQUIRED} minLength=1 maxLength=«6|5»", "b": f"{REQUIRED} minLength=1 maxLength=6"}, widget(code="${S.a}-${S.b}")),
        twin({"n": number("minimum=«0|100» maximum=9999")}, widget(code="${string(S.n)}")),
        twin({"l": "[]Word | required=true minItems=1 maxItems=«2|1»"}, widget(code="x-${S.l.join(',')}")),
        twin({"l": f"{TEXTS}«| minItems=1» maxItems=3"}, widget(zones="${S.l}")),
        twin({"l": f"{TEXTS} minItems=1«| maxItems=3»"}, widget(zones="${S.l}")),
        twin({"l": f"{TEXTS} minItems=1 maxItems=3"}, widget(zones="${S.l.«filter(z, z != '')|map(z, z)»}")),
        twin({"s": f'{REQUIRED}«| enum="a"»'}, widget(zones="${S.s.split(',')}")),
        twin({"n": number("minimum=1 maximum=«40|3»")}, widget(zones="${lists.range(S.n).map(i, string(i))}")),
        twin({"l": f"{TEXTS}«| uniqueItems=true»"}, widget(tags="${S.l}")),
        twin({"l": "[]«integer|Digit» | required=true"}, widget(ports="${S.l}")),
        twin({"l": "[]Digit | required=true"}, widget(ports="${S.l.map(p, p «-|+» 1)}")),
        twin({"n": number("minimum=1 maximum=«65535|65534»")}, widget(ports=["${S.n}", "${S.n + 1}"])),
        twin({"b": "Backend | required=true"}, widget(backend="${S.b}"), types={"Backend": {"host": "string«¦ | default=a»"}}),
        twin({"s": "string"}, widget(backend={"host": "${S.?s«|.orValue('')»}"})),
        twin({"s": "string"}, widget(backend="${{«?'host': S.?s|'host': S.?s.orValue('')»}}")),
        twin({"m": TEXT_MAP}, widget(limits="${«S.m.transformMap(k, v, 'a')|{'a': 'a'}»}")),
        twin({"s": f"{REQUIRED} maxLength=«5|4»"}, widget(limits={"a": "${S.s}"})),
        twin({}, widget(tier="«huge|large»")),
        twin({"n": number("minimum=1«| maximum=65535»")}, service(port="${S.n}")),
        twin({"m": TEXT_MAP}, config_map("config", "${«S.m|{'a': string(size(S.m))}»}")),
        twin({"s": f'{REQUIRED} enum="a,«a b|b»"'}, config_map("config", "${{S.s: 'a'}}")),
        twin({"n": number("minimum=0 maximum=9")}, named("a${string(S.n)}", "base"), widget(code="${base.metadata.name}«|x»")),
        twin({"n": number("minimum=1 maximum=«31|30»")}, widget(replicas="${(S.n + 2) / 3}")),
        twin({"a": f"{TEXTS} minItems=1 maxItems=2", "b": f"{TEXTS} maxItems=«2|1»"}, widget(zones="${S.a + S.b}")),
        twin({"l": f"{TEXTS} maxItems=«10|9»"}, widget(replicas="${size(S.l) + 1}")),
        twin({"s": f"{REQUIRED} minLength=1 maxLength=«11|10»"}, widget(replicas="${size(S.s)}")),
        twin({"m": TEXT_MAP}, widget(zones="${S.m.map(k, k).sort()«|.filter(k, false) + ['a']»}")),
        twin({"l": "[]User | required=true"}, widget(ports="${S.l.map(u, size(u.login) «- 1|+ 1»)}")),
        twin({"s": matching("^[0-9]{1,«2|1»}$")}, widget(replicas="${int(S.s) + 1}")),
        twin({"s": f"{REQUIRED} minLength=3 maxLength=«10|9»"}, widget(code="${base64.encode(bytes(S.s))}")),
        twin({"s": f'{REQUIRED} enum="small,large"'}, widget(tier="${S.s.«upperAscii|lowerAscii»()}")),
        twin({"e": f'{REQUIRED} enum="a,b"'}, widget(tier="${{'a': 'small', 'b': '«big|large»'}[S.e]}")),
        twin({"r": "float | required=true"}, widget(ratio="${S.r > 1.0 ? 1.0 : «S.r|S.r < 0.0 ? 0.0 : S.r»}")),
        twin({"n": number("minimum=0 maximum=«11|10»")}, {"id": "widget", "forEach": each(i="lists.range(S.n)"), "template": manifest("Widget", "w${string(i)}", "example.com/v1", spec={"replicas": "${i + 1}"})}),
        twin({"n": number("minimum=1 maximum=«65535|65000»")}, service(port="${S.n + 100}")),
        twin({"s": "string | required=true minLength=1 maxLength=9«| pattern=^[a-z]+$»"}, config_map("config", "${{S.s: 'a'}}")),
    ],
    "invalid-name": [
        twin({"s": matching("^[a-z«A-Z|»]{1,9}$")}, named("${S.s}")),
        twin({"s": matching("^[a-z]«{0,9}|{1,9}»$")}, named("${S.s}")),
        twin({"s": matching("«|^»[a-z]+$", "maxLength=9")}, named("${S.s}")),
        twin({"s": matching("^[a-z]([a-z«.|-»]{0,9}[a-z])?$")}, named("${S.s}")),
        twin({"s": matching("^[a-z]([a-z«_|-»]{0,9}[a-z])?$")}, named("${S.s}")),
        twin({"s": matching("^[a-z]([a-z_]{0,9}[a-z])?$")}, named("${S.s«|.replace('_', '-')»}")),
        twin({"s": "Slug | required=true"}, named("${size(S.s) > 5 ? S.s.substring(0, 5) : S.s}«|x»")),
        twin({"s": "Word"}, named("web-${S.?s.orValue('«|a»')}")),
        twin({"s": "Word"}, named("${S.?s«|.orValue('a')»}")),
        twin({"r": "float | required=true minimum=«0|1» maximum=1"}, service("a${string(S.r)}")),
        twin({"a": matching("^[a-z]{1,«32|31»}$"), "b": matching("^[a-z]{1,31}$")}, service("${S.a}-${S.b}")),
        twin({"a": WORD, "b": WORD, "c": matching("^[a-z]{1,«42|41»}$")}, service("${S.a}-${S.b}-${S.c}")),
        twin({"s": matching("^[a-z]{1,«53|52»}$")}, of_kind("CronJob", "${S.s}", "batch/v1", spec=CRON)),
        twin({"s": matching("^[A-Za-z:_«/|»]{1,9}$")}, of_kind("Role", "${S.s}", "rbac.authorization.k8s.io/v1")),
        twin({}, of_kind("«Namespace|Secret»", "${schema.metadata.name}")),
        twin({}, of_kind("Namespace", "a-${schema.metadata.«namespace|namespace.substring(0, 1)»}")),
        twin({}, service("svc-${schema.metadata.name«|.substring(0, 1)»}")),
        twin({}, named("«Web|web»")),
        twin({"l": "[]«string|Word» | required=true uniqueItems=true maxItems=5"}, named("a-${w}", forEach=each(w="S.l"))),
        twin({"m": "map[string]string | required=true validation=\"size(self) < 2\""}, named("a-${«k|string(size(k))»}", forEach=each(k="S.m.map(k, k)"))),
        twin({"m": TEXT_MAP}, named("a", metadata={"labels": "${«S.m|{'a': 'b'}»}"})),
        twin({"s": f'{REQUIRED} enum="1.0,«1.0+a|1.0-a»"'}, named("a", metadata={"labels": {"v": "${S.s}"}})),
        twin({"n": number("«|minimum=0»")}, named("a", metadata={"labels": {"n": "${string(S.n)}"}})),
        twin({"s": WORD}, named("a", metadata={"labels": "${{'«a/b/|a/»' + S.s: 'a'}}"})),
        twin({"s": "Word"}, named("a", metadata={"namespace": "${S.?s.orValue('«-|»')}"})),
        twin({"s": matching("^[a-z]{1,«63|60»}$")}, named("${S.s}", "base"), service("${base.metadata.name}-ui")),
        twin({"a": WORD, "b": matching("^[a-z«A-Z|»]{1,9}$")}, named("${'%s-%s'.format([S.a, S.b])}")),
        twin({"l": f"{WORDS}«| minItems=1»"}, named("a-${S.l.join('-')}")),
        twin({"l": "[]Word | required=true minItems=1 maxItems=«30|5»"}, service("${S.l.join('-')}")),
        twin({"s": matching("^[a-z][a-z0-9-]{0,30}«|[a-z]»$")}, named("a", metadata={"labels": {"v": "${S.s}"}})),
        twin({"s": matching("^[a-z0-9]([-a-z0-9]*[a-z0-9])?$", "maxLength=«63|58»")}, service("a${S.s}-svc")),
        twin({"s": matching("^[a-z«0-9|»]([-a-z0-9]{0,9}[a-z0-9])?$")}, service("${S.s}")),
        twin({"s": matching("^«\\\\w|[a-z]»{1,9}$")}, named("${S.s}")),
        twin({"s": matching("^[a-z]{1,5}«(:[a-z]{1,5})?|»$")}, named("a", metadata={"labels": {"v": "${S.s}"}})),
        twin({"s": matching("^[a-z]{1,5}«([+][a-z]{1,5})?|»$")}, named("a", metadata={"labels": {"v": "${S.s}"}})),
        twin({"s": matching("^[a-z«é|»]{1,5}$")}, named("${S.s}")),
        twin({"s": REQUIRED}, named("${S.s}", includeWhen=when("S.s.matches('^[a-z]«+|{1,9}»$')"))),
        twin({"s": "string | required=true validation=\"self.matches('^[a-z]«[a-z-]{0,9}|{1,9}»$')\""}, named("${S.s}")),
        twin({}, service("a${schema.metadata.name.replace('.', '-')«|.charAt(0)»}")),
        twin({}, named("a", metadata={"labels": {"team": "«t-|»${schema.metadata.?labels[?'team'].orValue('a')}"}})),
        twin({"on": FLAG}, named("a-${S.on ? '«B|b»' : 'c'}")),
    ],
    "identity-collision": [
        twin({"s": WORD}, named("${S.s}", "one"), named("«main|main-1»", "two")),
        twin({"a": WORD, "b": WORD}, named("${S.a}", "one"), named("«|b-»${S.b}", "two")),
        twin({"a": WORD}, named("${schema.metadata.name}«|.1»", "one"), named("${S.a}", "two")),
        twin({"a": "Slug | required=true", "b": WORD}, named("web-${S.a}", "one"), named("web-«db|1»-${S.b}", "two")),
        twin({"a": f'{REQUIRED} enum="a,b"', "b": f'{REQUIRED} enum="«b|d»,c"'}, named("${S.a}", "one"), named("${S.b}", "two")),
        twin({"a": number("minimum=0 maximum=«99|49»"), "b": number("minimum=50 maximum=200")}, named("n${string(S.a)}", "one"), named("n${string(S.b)}", "two")),
        twin({"a": FLAG, "b": FLAG}, named("a", "one", includeWhen=when("S.a")), named("a", "two", includeWhen=when("«S.b|!S.a»"))),
        twin({"a": WORD, "b": WORD}, named("${S.a}", "one"), named("${S.b}", "two", includeWhen=when("«S.a != 'x'|S.a != S.b»"))),
        twin({"a": WORD}, named("a", "one", metadata={"namespace": "${S.a}"}), named("a", "two", metadata={"namespace": "«prod|prod-1»"})),
        twin({}, named("a", "one"), named("${one.metadata.name}«|-b»", "two")),
        twin({"l": f"{WORDS} uniqueItems=true"}, named("t-${w}", "one", forEach=each(w="S.l")), named("t-«all|0»", "two")),
        twin({"n": number("minimum=0 maximum=«40|7»")}, SHARDS, named("shard-7", "two")),
        twin({"l": WORDS}, named("t-${w}", forEach=each(w="S.l«|.distinct()»"))),
        twin({"l": WORDS}, named("t-${«S.l[i]|string(i)»}", forEach=each(i="lists.range(size(S.l))"))),
        twin({"a": f"{WORDS} uniqueItems=true", "b": f"{WORDS} uniqueItems=true"}, named("${w}", forEach=each(w="(S.a + S.b)«|.distinct()»"))),
        twin({"a": f"{WORDS} uniqueItems=true"}, named("${w}", forEach=each(w="S.a + ['«main|0»']"))),
        twin({"a": f"{WORDS} uniqueItems=true", "b": f"{WORDS} uniqueItems=true"}, named("a-${w}", "one", forEach=each(w="S.a")), named("«a|b»-${w}", "two", forEach=each(w="S.b"))),
        twin({"l": "[]Slug | required=true maxItems=5 uniqueItems=true"}, named("${a}«-|.»${b}", forEach=each(a="S.l", b="S.l"))),
        twin({"l": "[]Digit | required=true maxItems=5 uniqueItems=true"}, named("n${string(a)}«|-»${string(b)}", forEach=each(a="S.l", b="S.l"))),
        twin({"l": "[]Digit | required=true maxItems=5 uniqueItems=true"}, named("n${string(a «% 10|+ 10»)}", forEach=each(a="S.l"))),
        twin({"l": f"{WORDS} uniqueItems=true"}, named("${«w.substring(0, 1)|w»}", forEach=each(w="S.l"))),
        twin({"l": "[]Slug | required=true maxItems=5 uniqueItems=true"}, named("${w.replace('-', '«|0»')}", forEach=each(w="S.l"))),
        twin({"l": f"{WORDS}«| uniqueItems=true»"}, named("a", metadata={"namespace": "${w}"}, forEach=each(w="S.l"))),
        twin({"n": number("minimum=0 maximum=«9|1»")}, named("n${string(i / 2)}", forEach=each(i="lists.range(S.n)"))),
        twin({"a": WORD, "b": WORD}, named("${S.a}-x", "one"), named("${S.b}-«x|y»", "two")),
        twin({"a": "Slug | required=true"}, named("${S.a}", "one"), named("${schema.metadata.name}-«config|1»", "two")),
        twin({"a": "Word"}, named("${S.?a.orValue('«main|main-1»')}-x", "one", includeWhen=when("!has(S.a)")), named("main-x", "two")),
        twin({"a": matching("^[A-Z]{1,9}$")}, named("${S.a.lowerAscii()}", "one"), named("main«|1»", "two")),
        twin({"users": "[]User | required=true maxItems=9 listType=map listMapKey=login"}, named("${«u.?email.hasValue() ? 'x' : |»u.login}", forEach=each(u="S.users"))),
        twin({"m": "map[string]Word | required=true validation=\"size(self) < 9 && self.all(k, k.matches('^[a-z]{1,9}$'))\""}, named("${«S.m[k]|k»}", forEach=each(k="S.m.map(k, k).sort()"))),
        twin({"n": number("minimum=0 maximum=«12|9»")}, named("a${string(i)}", "one", forEach=each(i="lists.range(S.n)")), named("a1${string(i)}", "two", forEach=each(i="lists.range(2)"))),
        twin({"a": WORD}, named("a", "one"), named("a«|b»", "two", metadata={"namespace": "${S.a}"})),
        twin({"a": WORD, "b": WORD}, of_kind("Namespace", "${S.a}"), {**of_kind("Namespace", "${S.b}«|-1»"), "id": "two"}),
        twin({"l": "[]Tier | required=true maxItems=3«| uniqueItems=true»"}, named("${t}", forEach=each(t="S.l")), types={"Tier": 'string | enum="a,b,c"'}),
    ],
    "dropped-resource": [
        twin({"cache": FLAG}, CACHE, named("b", "direct", includeWhen=when("!S.cache")), "S.cache ? «cache.metadata.name : direct.metadata.name|'a' : 'b'»"),
        twin({"cache": "boolean«¦ | default=true»"}, named("a", "cache", includeWhen=when("S.?cache.«orValue(true)|hasValue()»")), "cache.metadata.name"),
        twin({"e": f'{REQUIRED} enum="a,b«,c|»"'}, named("a", "cache", includeWhen=when("S.e in ['a', 'b']")), "cache.metadata.name"),
        twin({"l": f"{TEXTS}«| minItems=1»"}, named("a", "cache", includeWhen=when("size(S.l) > 0")), "cache.metadata.name"),
        twin({"s": f"{REQUIRED}«| minLength=1»"}, named("a", "cache", includeWhen=when("S.s != ''")), "cache.metadata.name"),
        twin({"cache": FLAG}, CACHE, named("a", "«base|config»"), {"id": "ext", "externalRef": manifest("Secret", "${«cache|config».metadata.name}")}),
    ],
    "never-included": [
        twin({"e": f'{REQUIRED} enum="dev,prod"'}, named("a", includeWhen=when("S.e == '«production|prod»'"))),
        twin({"n": number("maximum=«10|11»")}, named("a", includeWhen=when("S.n > 10"))),
        twin({"n": number()}, named("a", includeWhen=when("S.n > 5", "S.n < «6|7»"))),
        twin({"r": "float | required=true"}, named("a", includeWhen=when("S.r > 0.5 && S.r < «0.5|0.6»"))),
        twin({"s": REQUIRED}, named("a", includeWhen=when("S.s == 'a' «&&¦||» S.s == 'b'"))),
        twin({"s": f"{REQUIRED} minLength=«1|0»"}, named("a", includeWhen=when("S.s == ''"))),
        twin({"e": 'string | required=true «enum="a,b"¦pattern="^(a|b|c)$"»'}, named("a", includeWhen=when("S.e != 'a'", "S.e != 'b'"))),
        twin({"s": f"{REQUIRED} maxLength=«8|9»"}, named("a", includeWhen=when("size(S.s) > 8"))),
        twin({"s": matching("^[a-z«|A-Z»]+$")}, named("a", includeWhen=when("S.s == 'Prod'"))),
        twin({"l": f"{TEXTS} maxItems=«3|4»"}, named("a", includeWhen=when("size(S.l) > 3"))),
        twin({"l": f"{TEXTS} minItems=«1|0»"}, named("a", includeWhen=when("S.l == []"))),
        twin({"n": number("minimum=0 maximum=«50|51»")}, named("a", includeWhen=when("S.n * 2 > 100"))),
        twin({"a": number("maximum=«50|51»"), "b": number("minimum=50")}, named("a", includeWhen=when("S.a > S.b"))),
        twin({"n": number('validation="self «<|>» 100"')}, named("a", includeWhen=when("S.n > 200"))),
        twin({"db": 'Db | required=true validation="«!|»has(self.host) || !has(self.port)"'}, named("a", includeWhen=when("has(S.db.host) && has(S.db.port)"))),
        twin({"cache": FLAG}, CACHE, value("cache.metadata.name", includeWhen=when("«!|»S.cache"))),
        twin({"e": f'{REQUIRED} enum="dev,prod"'}, named("a", includeWhen=when("S.e.startsWith('«test|pr»')"))),
        twin({"n": number("«minimum=0 maximum=9|»")}, named("a", includeWhen=when("S.n % 1000 == 617 && S.n / 1000 == 41"))),
    ],
}
# fmt: on
