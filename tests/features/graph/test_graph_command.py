"""`kro-logic graph`."""

import re

import pytest
from rgd_files import config_map, manifest, rgd
from schema_samples import resource, save

from kro_logic.cli.main import main

pytestmark = pytest.mark.usefixtures("in_repository")


@pytest.fixture
def graph(capsys):
    def run(*words):
        return main(["graph", "-j1", *words]), *capsys.readouterr()

    return run


def reading(id, other):
    return config_map(id, {"value": f"${{{other}.metadata.name}}"})


def chained(kind, *used, **directives):
    resources = [resource(f"my{each}", ("kro.run/v1alpha1", each), **directives) for each in used]
    return rgd(resources, kind=kind, spec={"on": "boolean"})


def test_resources_with_conditions_and_collections(graph):
    resources = [
        reading("late", "shared"),
        {"id": "shared", "externalRef": manifest("ConfigMap", "shared")},
        config_map("extra", includeWhen=["${has(late.data)}"]),
        config_map("copies", name="${zone}", forEach=[{"zone": "${late.metadata.finalizers}"}]),
    ]
    save({"app.yaml": rgd(resources)})
    status, chart, said = graph()
    assert (status, said) == (0, "")
    assert [line.strip() for line in chart.splitlines() if "classDef" not in line] == [
        "flowchart LR",
        'n1("<b>(1) shared</b><br/>ConfigMap<br/>external")',
        'n0["<b>(2) late</b><br/>ConfigMap"]',
        'n2["<b>(3) extra</b><br/>ConfigMap<br/>if has(late.data)"]',
        'n3[["<b>(4) copies</b><br/>ConfigMap<br/>for zone in late.metadata.finalizers"]]',
        "n1 --> n0",
        'n0 -.->|"includeWhen"| n2',
        'n0 -->|"forEach"| n3',
        "class n2 conditional",
        "class n1 external",
        "%% apply in this order: shared, late, extra, copies",
    ]


def test_order_is_kros(graph):
    save({"app.yaml": rgd([reading("late", "early"), config_map("early"), config_map("other")])})
    assert graph("--format", "order", "--rgd", "app.yaml")[1] == "".join(
        f"{id}\tConfigMap\tapp.yaml\n" for id in ("early", "late", "other")
    )


def test_the_order_of_a_lone_rgd_is_that_rgd(graph):
    document = rgd([config_map("first"), config_map("second")])
    save({"app.yaml": document})
    name, kind = document["metadata"]["name"], document["spec"]["schema"]["kind"]
    assert graph("--format", "order")[:2] == (0, f"{name}\t{kind}\tapp.yaml\n")


def test_only_the_edges_of_a_cycle_are_marked(graph):
    save({"app.yaml": rgd([reading("a", "b"), reading("b", "a"), reading("c", "b")])})
    status, chart, said = graph()
    assert status == 1
    assert "a cycle through a, b\n" in said
    for line in ('n1 -->|"cycle"| n0', "n1 --> n2", "class n0,n1 cycle", "linkStyle 0,1 "):
        assert line in chart
    assert graph("--format", "order", "--rgd", "app")[:2] == (1, "")


def test_repository(graph):
    save(
        {
            "app.yaml": chained("App", "Db", includeWhen=["${schema.spec.on}"]),
            "db.yaml": chained("Db", "Disk"),
            "disk.yaml": chained("Disk"),
            "wrong.yaml": rgd([], kind="Wrong", spec={"size": "int"}),
        }
    )
    status, chart, said = graph()
    assert status == 1 and "kro refuses `wrong`" in said
    for line in ('n1 -.->|"myDb"| n0', 'n2 -->|"myDisk"| n1', "class n3 refused"):
        assert line in chart
    assert graph("--format", "order")[1].splitlines()[:3] == [
        "disk\tDisk\tdisk.yaml",
        "db\tDb\tdb.yaml",
        "app\tApp\tapp.yaml",
    ]


def test_cycle_among_rgds(graph):
    save({"all.yaml": [chained("A", "B"), chained("B", "A")]})
    status, chart, _ = graph()
    assert status == 1
    assert 'n1 -->|"myB (cycle)"| n0' in chart


@pytest.mark.parametrize("name", ["db", "Db", "db.yaml", "./db.yaml"])
def test_choosing_an_rgd(graph, name):
    save({"db.yaml": chained("Db", "Disk"), "disk.yaml": chained("Disk")})
    assert graph("--rgd", name, "--format", "order")[1] == "myDisk\tDisk\tdb.yaml\n"


def test_choice_that_fits_none_or_several(graph):
    assert graph()[::2] == (2, "error: found no RGD to draw\n")
    save({"a.yaml": chained("Database"), "b.yaml": chained("Database")})
    assert graph("--rgd", "databse")[::2] == (
        2,
        "error: no RGD `databse`; did you mean `database`?\n",
    )
    assert "a.yaml:1, b.yaml:1" in graph("--rgd", "database")[2]
    save({"c.yaml": chained("Vpc") | {"metadata": {"name": "network"}}})
    assert "did you mean `Vpc`?" in graph("--rgd", "Vpcc")[2]


def test_unreadable_rgd_is_not_left_out_silently(graph):
    save({"a.yaml": chained("A"), "b.yaml": "kind: ResourceGraphDefinition\nspec: ["})
    status, _, said = graph()
    assert (status, "b.yaml" in said) == (1, True)


def test_namesakes_are_told_apart_and_an_ambiguous_kind_is_reported(graph):
    other = rgd([], kind="Db")
    save({"app.yaml": chained("App", "Db"), "a/db.yaml": chained("Db"), "b/db.yaml": other})
    status, chart, said = graph()
    assert (status, "ambiguous-schema" in said) == (1, True)
    assert re.findall(r"<br/>in ([\w/.]+)", chart) == ["a/db.yaml", "b/db.yaml"]


def test_dependencies_need_no_schemas(graph):
    queue = resource("queue", ("example.com/v1", "Queue"))
    save({"app.yaml": rgd([reading("user", "queue"), queue])})
    status, chart, _ = graph()
    assert (status, "n1 --> n0" in chart) == (0, True)


def test_users_text_stays_text(graph):
    text = '"]\nclick n0 href <img src=x> `**a**` %%{init}%% $$x$$ #35;\x1b'
    save({"app.yaml": rgd([config_map(text, includeWhen=[text])])})
    _, chart, _ = graph()
    [label] = re.findall(r'^    n0\["(.*)"\]$', chart, re.MULTILINE)
    assert not set(re.sub(r"</?br?/?>|#\d+;", "", label)) & set('"<>`*%$#[]{}\x1b')
    assert len(chart.splitlines()) == 5
    assert graph("--format", "order", "--rgd", "app")[1].count("\n") == 1


def test_arrows_that_others_imply_are_left_out(graph):
    def reads_all(count):
        return config_map(f"r{count}", {f"k{n}": f"${{r{n}.metadata.name}}" for n in range(count)})

    save({"app.yaml": rgd([reads_all(count) for count in range(33)])})
    chart = graph()[1]
    assert chart.count("-->") == 32 and "left out 496 arrows" in chart
