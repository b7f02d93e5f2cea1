"""Rules across an object's fields, and edits of an instance."""

import pytest
from rgd_files import manifest, rgd, write

from kro_logic.base.options import Options
from kro_logic.model.analysis import analyse
from kro_logic.search.stage import HAZARDS

APP = {"name": "app", "image": "app"}


@pytest.fixture
def found(tmp_path):
    def run(template, spec, select, show_notes=False):
        file = write(tmp_path / "rgd.yaml", rgd([{"id": "main", "template": template}], spec))
        options = Options(select=(select,), show_notes=show_notes, jobs=1)
        analysis = analyse([file], options, stages=[HAZARDS])
        assert analysis.rgds[0].verdict == "accepted"
        return [each for each in analysis.findings if show_notes or each.severity != "note"]

    return run


def deployment(selected="web", labelled="web", container=APP, **more):
    pod = {"metadata": {"labels": {"app": labelled}}, "spec": {"containers": [container]}}
    spec = {"selector": {"matchLabels": {"app": selected}}, "template": pod, **more}
    return manifest("Deployment", "web", "apps/v1", spec=spec)


def claim(name="data", size="1Gi"):
    spec = {"accessModes": ["ReadWriteOnce"], "resources": {"requests": {"storage": size}}}
    return manifest("PersistentVolumeClaim", name, spec=spec)


@pytest.mark.parametrize(
    ("selected", "labelled", "count"),
    [
        ("${schema.spec.a}", "${schema.spec.a}", 0),
        ("${schema.spec.a}", "${schema.metadata.name}", 1),
        ("web", "${schema.spec.a}", 1),
    ],
)
def test_a_selector_must_match_the_labels(found, selected, labelled, count):
    spec = {"a": 'string | default=web enum="web,api"'}
    findings = found(deployment(selected, labelled), spec, "constraint-violation")
    assert ["among the labels" in each.message for each in findings] == [True] * count


def test_a_rule_that_reads_another_expression(found):
    spec = {
        "scaleTargetRef": {"kind": "Deployment", "name": "web", "apiVersion": "apps/v1"},
        "minReplicas": "${schema.spec.least}",
        "maxReplicas": "${schema.spec.most}",
    }
    fields = dict.fromkeys(("least", "most"), "integer | default=2 minimum=1 maximum=3")
    scaler = manifest("HorizontalPodAutoscaler", "web", "autoscaling/v2", spec=spec)
    (finding,) = found(scaler, fields, "constraint-violation")
    given = {"least": 2, "most": 2} | finding.witness["spec"]
    assert given["least"] > given["most"]


def test_an_edit_has_two_instances_and_a_fix(found):
    template = deployment("${schema.spec.a}", "${schema.spec.a}")
    (finding,) = found(template, {"a": "string | default=web"}, "immutable-field")
    assert (finding.field, finding.witness["spec"]) == ("spec.a", {})
    assert finding.edited["spec"]["a"] != "web"
    assert [each.text for each in finding.fix.edits] == [" immutable=true"]
    assert not finding.fix.safe
    assert not found(template, {"a": "string | default=web immutable=true"}, "immutable-field")


@pytest.mark.parametrize(
    ("template", "declaration", "says"),
    [
        (claim(size="${schema.spec.a}"), "string | default=5Gi", None),
        (claim(name="${schema.spec.a}"), "string | default=data", "deletes"),
        (claim(name="${schema.spec.?a.orValue('data')}"), "string", "deletes"),
        (deployment(container=APP | {"image": "${schema.spec.a}"}), "string | default=a", None),
        (
            deployment(strategy={"type": "${schema.spec.a}"}),
            'string | default=RollingUpdate enum="RollingUpdate,Recreate"',
            "only when the type is `RollingUpdate`",
        ),
    ],
)
def test_which_edits_do_harm(found, template, declaration, says):
    findings = found(template, {"a": declaration}, "immutable-field", show_notes=True)
    assert [says in each.message for each in findings] == [True] * bool(says)
