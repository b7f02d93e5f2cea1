"""An unguarded read is found and replayed, whatever is done to a cluster's value before it."""

import pytest
from rgd_files import config_map, instance, manifest, rgd, write

import kro_logic

BEFORE = [
    "LIST[0].ip",
    "LIST[2].ip",
    "LIST.reverse()[1].ip",
    "LIST.first().value().ip",
    "LIST.last().value().hostname",
    "[LIST].flatten()[1].ip",
    "[[LIST]].flatten(2)[0].ip",
    "optional.of(LIST).value()[0].ip",
    "optional.ofNonZeroValue(LIST).value()[0].ip",
    "optional.unwrap([LIST.first()])[0].ip",
    "[?LIST[?0]][0].ip",
    "lists.removeAtIndex(LIST, 0)[0].ip",
    "lists.insertAtIndex(LIST, 1, LIST[0])[0].ip",
    "lists.setAtIndex(LIST, 1, LIST[0])[0].ip",
    "LIST.slice(1, 3)[1].ip",
    "LIST.distinct()[1].ip",
    "LIST.sortBy(i, i.hostname)[0].ip",
    "LIST.map(i, i)[1].ip",
    "LIST.map(i, {'at': i})[0].at.ip",
    "LIST.map(i, i.ports).flatten()[0].protocol",
    "LIST.map(i, i.ip).sort()[1]",
    "LIST.map(i, i.ip).min()",
    "LIST.filter(i, has(i.hostname))[0].ip",
    "LIST.filter(i, i.ip.startsWith('10.'))[0].hostname",
    "LIST.filter(i, i.ip.matches('^[0-9]+$'))[0].hostname",
    "LIST.filter(i, i.ipMode in ['VIP'])[0].ip",
    "LIST.filter(i, i.ip == 'a')[0].hostname + LIST.filter(i, i.ip == 'b')[0].hostname",
    "LIST[0].ports.filter(p, p.port > 8000)[0].protocol",
    "LIST[size(LIST) - 1].ip",
    "LIST.transformList(n, i, i)[0].ip",
    "LIST.transformMap(n, i, i)[0].ip",
    "LIST.transformMapEntry(n, i, {'k': i}).k.ip",
    "{'a': LIST}.merge({'b': LIST}).b[0].ip",
    "cel.bind(all, LIST, all)[0].ip",
    "LIST[?0].optMap(i, i).value().ip",
    "(size(LIST) > 2 ? LIST : [])[0].ip",
    "dyn(LIST)[0].ip",
    "LIST[0].hostname.split('.')[4]",
    "string(int(site.data.address.split(':')[1]))",
    "string(ip(site.data.address.trim()))",
    "url(site.data.address).getHost()",
    "json.unmarshal(site.data.settings).hosts[1].name",
    "json.unmarshal(string(base64.decode(site.data.settings))).host",
    "site.data.map(k, site.data[k])[0]",
    "string(secret.data.password)",
    "string(int(string(secret.data.port)))",
]


def definition(expression, kind="App"):
    externals = {"edge": "Service", "site": "ConfigMap", "secret": "Secret"}
    resources = [{"id": id, "externalRef": manifest(of, id)} for id, of in externals.items()]
    text = expression.replace("LIST", "edge.status.loadBalancer.ingress")
    out = config_map("out", {"value": f"${{{text} + schema.spec.suffix}}"}, kind.lower())
    return rgd([*resources, out], {"suffix": "string"}, kind)


@pytest.fixture(scope="module")
def findings(tmp_path_factory):
    documents = [definition(text, f"Way{n}") for n, text in enumerate(BEFORE)]
    documents += [instance(name=f"one{n}", kind=f"Way{n}") for n in range(len(BEFORE))]
    file = write(tmp_path_factory.mktemp("ways") / "in.yaml", *documents)
    return kro_logic.check(file, config=False, select=["absent-value", "render-stalled"]).findings


@pytest.mark.parametrize("n", range(len(BEFORE)), ids=BEFORE)
def test_the_rgd_gets_its_warning_and_an_instance_its_error(findings, n):
    assert [f.field for f in findings if f.document == f"way{n}" and f.witness] == ["spec.suffix"]
    assert [f.severity for f in findings if f.document == f"one{n}"] == ["error"]
