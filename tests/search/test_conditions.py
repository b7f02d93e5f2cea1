"""A condition on an object fails with a witness, holds by a proof, or is undecided."""

# ruff: noqa: E501  (the table has one pair a line)

import pytest
from hazard_twins import spelt
from rgd_files import manifest, write

from kro_logic.base.options import Options
from kro_logic.cel.parser import parse
from kro_logic.model.analysis import analyse
from kro_logic.model.stages import Stage
from kro_logic.search.conditions import Condition, ask

TEXT, NUMBER = "string | required=true", "integer | required=true"
FLAG = "boolean | default=true"
EACH = "object.spec.template.spec.containers.all(c, {})".format
OURS = EACH("['ours.io/', 'hub.io/ours/'].exists(r, c.image.startsWith(r))")
TAGGED = EACH("!c.image.endsWith(':latest') && c.image.matches(':[^/]+$')")
NO_STAR = EACH("!('*' in c.?args.orValue([]))")
FEW = "object.spec.replicas >= 2 && object.spec.replicas <= 10"
TEAM = "object.metadata.?labels.?team.orValue('').matches('^team-[a-z]{2,4}$')"


def deployment(image="ours.io/app:1", replicas=2, labels=None, container=None, **directives):
    pod = {"containers": [container or {"name": "app", "image": image}]}
    spec = {
        "replicas": replicas,
        "selector": {"matchLabels": {"a": "b"}},
        "template": {"metadata": {"labels": {"a": "b"}}, "spec": pod},
    }
    template = manifest("Deployment", "web", "apps/v1", {"labels": labels or {}}, spec=spec)
    if "namespace" in directives:
        template["metadata"]["namespace"] = directives.pop("namespace")
    return {"id": "web", "template": template, **directives}


def running(args, **directives):
    return deployment(container={"name": "app", "image": "app", "args": args}, **directives)


# `«a|b»` is `a` where some instance fails the condition, and `b` where none does.
TWINS = [
    (OURS, {}, deployment("«theirs|ours».io/app")),
    (OURS, {"a": TEXT}, deployment("ours.io«|/»${S.a}")),
    (OURS, {"a": f"{TEXT} validation=\"self.startsWith('hub.io/ours«|/»')\""}, deployment("${S.a}")),
    (OURS, {"a": f'{TEXT} pattern="«|^»ours[.]io/"'}, deployment("${S.a}")),
    (OURS, {"a": f'{TEXT} enum="ours.io,«hub.io|hub.io/ours»"', "b": TEXT}, deployment("${S.a}/${S.b}")),
    (OURS, {"a": TEXT, "b": TEXT}, deployment("ours.io«|/»${S.a}/${S.b}")),
    (OURS, {"a": TEXT}, deployment("${S.a}", includeWhen=["${S.a.startsWith('ours.io«|/»')}"])),
    (OURS, {"a": FLAG}, deployment(container="${dyn({'name': 'a', 'image': S.a ? 'ours.io/a' : '«a|ours.io/b»'})}")),
    (OURS, {}, deployment("${each1}.io/a", forEach=[{"each1": "${['ours', '«a|hub.io/ours/a»']}"}])),
    (TAGGED, {"a": 'string | enum="v1,v2"'}, deployment("app:${S.?a.orValue('«latest|v2»')}")),
    (TAGGED, {"a": f"{TEXT} validation=\"self != 'latest'\"«| pattern=\"^[a-z]+$\"»"}, deployment("app:${S.a}")),
    (EACH("c.imagePullPolicy == 'IfNotPresent'"), {"a": f'{TEXT} enum="v1,«latest|v2»"'}, deployment("a:${S.a}")),
    (EACH("int(c.image) <= 30"), {"a": f'{TEXT} pattern="^[12]?[0-9]«d?|»$"'}, deployment("${S.a}")),
    (OURS, {"a": TEXT}, deployment("${'ours.io/app'.replace('«ours|app»', S.a)}")),
    (OURS, {"a": f'{TEXT} pattern="^[a-z]+,ours[.]io«|/»"'}, deployment("${S.a.split(',')[1]}")),
    (NO_STAR, {"a": f'{TEXT} pattern="^[a-z]+(,[a-z]+)*«|$»"'}, running("${S.a.split(',')}")),
    (FEW, {"a": f'{TEXT} pattern="^0*[«1|2»-9]$"'}, deployment(replicas="${int(S.a)}")),
    (FEW, {"a": f"{NUMBER} minimum=2"}, deployment(replicas="${S.a > «11|10» ? 10 : S.a}")),
    (FEW, {"a": "integer | minimum=2 maximum=9"}, deployment(replicas="${S.?a.orValue(«1|2»)}")),
    (FEW, dict.fromkeys("ab", f"{NUMBER} minimum=2 maximum=«4|3»"), deployment(replicas="${S.a * S.b}")),
    (FEW, {"a": "[]string | required=true maxItems=«9|8»"}, deployment(replicas="${size(S.a) + 2}")),
    ("object.spec.replicas != 2222", {"a": f"{NUMBER} minimum=«0|2222» maximum=9999"}, deployment(replicas="${S.a + 1}")),
    ("object.spec.replicas == 1", {"a": "integer | minimum=1 maximum=«2|1»"}, deployment(replicas="${S.?a}")),
    (TEAM, {"a": f'{TEXT} pattern="^[a-z]+$" minLength=2 maxLength=«5|4»'}, deployment(labels={"team": "team-${S.a}"})),
    ("object.metadata.namespace != 'kube-system'", {}, deployment(includeWhen=["${schema.metadata.namespace.startsWith('«k|t»')}"])),
    ("has(object.spec.template.spec.containers[0].workingDir)", {"a": f"{TEXT} minLength=«0|1»"}, deployment(container={"name": "a", "image": "a", "workingDir": "${S.a}"})),
    (OURS, {"a": TEXT, "b": TEXT}, deployment("${'«%s|ours.io/%s»/app:%s'.format([S.a, S.b])}")),
    (FEW, {"a": f"{NUMBER} minimum=101 maximum=«1024|1000»"}, deployment(replicas="${(S.a + 99) / 100}")),
    (FEW, dict.fromkeys("ab", "[]string | required=true maxItems=«5|4»"), deployment(replicas="${size(S.a + S.b) + 2}")),
    (TEAM, {"a": "map[string]string | default={}"}, deployment(labels="${«{'team': 'team-ab'}.merge(S.a)|S.a.merge({'team': 'team-ab'})»}")),
    ("object.metadata.labels.team != ''", {"a": "string | minLength=1 required=«false|true»"}, deployment(labels={"team": "${S.?a}"})),
    (NO_STAR, {"a": "[]«string|Word» | default=[]"}, running("${S.a}")),
    (NO_STAR, {"a": "[]string | default=[]"}, running("${S.a.filter(x, x != '«*a|*»')}")),
    (NO_STAR, {"a": "[]string | default=[]"}, running("${S.a.map(x, '«|a»' + x)}")),
    (NO_STAR, {"a": "[]User | default=[]"}, running("${S.a.map(u, u.«email|login»)}")),
    (OURS, {"a": "[]string | default=[]"}, deployment("${each1}", forEach=[{"each1": "${S.a.filter(x, x.«contains|startsWith»('ours.io/'))}"}])),
    ("object.metadata.namespace != 'kube-system'", {"a": f'{TEXT} pattern="^[«a|l»-z]+$"'}, deployment(namespace="${S.a}-system")),
    ("object.metadata.namespace != 'kube-system'", {"a": f'{TEXT} pattern="^[a-z]«*|+»$"'}, deployment(namespace="${S.a}")),
    ("!object.metadata.labels.exists(k, k.endsWith('-xy'))", {"a": f'{TEXT} pattern="^[a-z«-|»]+$"'}, deployment(labels="${{'a/' + S.a: 'b'}}")),
    (OURS, {"a": "boolean | default=true", "b": TEXT}, deployment("${S.a ? 'ours.io' : '«ours|ours.io/a»'}/${S.b}")),
]  # fmt: skip

# Some instance fails each, and none of those that are tried need to.
NEVER_PASSED = [
    (EACH("'p' in c.args"), {"a": "[]string | default=[]"}, running("${['p', 'q'].filter(x, !(x in S.a))}")),
    (FEW, {"a": f"{NUMBER} minimum=0"}, deployment(replicas="${S.a * S.a == 15129 ? 0 : 2}")),
    (OURS, {"a": TEXT}, deployment("a", includeWhen=["${S.a.lowerAscii().size() == 2000}"])),
    (OURS, {"a": TEXT}, deployment("${S.a.replace('qq', '') == 'z' && S.a != 'z' ? 'a' : 'ours.io/a'}")),
    (FEW, {"a": "[]integer | default=[]"}, deployment(replicas="${S.a.sum() == 4321 ? 0 : 2}")),
    (EACH("!c.image.split('/').exists(p, p.size() == 77)"), {"a": TEXT}, deployment("${S.a}")),
    (EACH("!has(c.args) || !('p' in c.args && 'q' in c.args)"), {"a": "[]string | default=[]"}, running("${S.a}")),
    (EACH("c.?args.orValue([]).filter(x, x == 'p').size() < 4"), {"a": "[]string | default=[]"}, running("${S.a}")),
    (NO_STAR, {"a": "[]string | required=true minItems=1"}, running("${S.a}", includeWhen=["${S.a[0] == 'p'}"])),
]  # fmt: skip


class Asking(Stage):
    def __init__(self, texts):
        self.texts = texts

    def run(self, batch):
        assert [each.findings for each in batch.models if each.verdict != "accepted"] == []
        trees = [parse(self.texts[each.rgd.kind]) for each in batch.models]
        pairs = zip(batch.models, trees, strict=True)
        return ask(batch, [Condition(each, each.rgd.resources[0], tree) for each, tree in pairs])


def answers(folder, cases, is_broken=True):
    documents, texts = [], {}
    for number, (condition, spec, resource) in enumerate(cases):
        if "forEach" in resource:
            resource["template"]["metadata"]["name"] = "web-${each1}"
        documents.append(spelt((spec, [resource], {}), f"Case{number}", is_broken))
        texts[f"Case{number}"] = condition
    stage = Asking(texts)
    file = write(folder / "rgds.yaml", *documents)
    return list(analyse([file], Options(jobs=1), stages=[stage]).results_of(stage))


@pytest.mark.parametrize(("is_broken", "verdict"), [(True, "fails"), (False, "holds")])
def test_twins(tmp_path, is_broken, verdict):
    found = answers(tmp_path, TWINS, is_broken)
    assert len(found) == len(TWINS)
    wrong = [(n, each.verdict) for n, each in enumerate(found) if each.verdict != verdict]
    assert not wrong
    assert all(bool(each.witness and each.data) == is_broken for each in found)


def test_what_was_not_covered_never_holds(tmp_path):
    assert {each.verdict for each in answers(tmp_path, NEVER_PASSED)} - {"fails"} == {"undecided"}
