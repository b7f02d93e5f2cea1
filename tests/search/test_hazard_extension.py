"""A hazard check is one file, and other questions go through the same search."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from checkout import ROOT
from rgd_files import config_map, manifest, rgd, write

from kro_logic.base.options import Options
from kro_logic.engine.terms import Term
from kro_logic.model.analysis import analyse
from kro_logic.model.stages import Stage
from kro_logic.rulebook import files
from kro_logic.rulebook.checks import HeaderError, read_rule
from kro_logic.search.solving import Search

CHECK = (ROOT / "docs" / "search.md").read_text().split("```prolog\n")[1].split("```")[0]
PROGRAM = """
import sys, kro_logic.rules
kro_logic.rules.__path__ = [sys.argv.pop(1)]
from kro_logic.cli.main import run_as_program
run_as_program()
"""


def scaled(kind, bounds):
    pod = {
        "metadata": {"labels": {"a": "b"}},
        "spec": {"containers": [{"name": "a", "image": "a"}]},
    }
    spec = {"replicas": "${schema.spec.count}", "selector": {"matchLabels": {"a": "b"}}}
    template = manifest(
        "Deployment", "${schema.metadata.name}", "apps/v1", spec=spec | {"template": pod}
    )
    return rgd([{"id": "web", "template": template}], {"count": f"integer | {bounds}"}, kind)


@pytest.mark.parametrize("select", [[], ["--select", "scaled-down"]], ids=["all", "selected"])
def test_a_check_is_one_file(tmp_path, select):
    rules = Path(shutil.copytree(files.ROOT, tmp_path / "rules"))
    (rules / "checks" / "hazard" / "scaled-down.lp").write_text(CHECK)
    file = write(
        tmp_path / "rgds.yaml",
        scaled("Some", "default=3 minimum=1 maximum=3"),
        scaled("Every", "default=1 minimum=1 maximum=1"),
        scaled("Sound", "default=3 minimum=2 maximum=3"),
    )
    words = [str(rules), "check", file, "--isolated", "--format", "json", *select]
    done = subprocess.run([sys.executable, "-c", PROGRAM, *words], capture_output=True, check=False)
    findings = json.loads(done.stdout)["findings"]
    assert [(each["rule"], each["severity"], each["message"]) for each in findings] == [
        ("scaled-down", "warning", "an instance can create `web` with 1 replicas, not 2"),
        (
            "scaled-down",
            "error",
            "every instance is certain to create `web` with 1 replicas, not 2",
        ),
    ]
    assert findings[0]["witness"]["spec"] == {"count": 1}


def test_a_need_that_nothing_meets_is_refused():
    with pytest.raises(HeaderError, match="a check may need"):
        read_rule("new.lp", CHECK.replace("writes,", "wirtes,"), "hazard")


class Asking(Stage):
    def run(self, batch):
        search, (compiled,) = Search(batch, ()), batch.models
        search.ground(())
        for own in compiled.resource_ids.values():
            for holds in (True, False):
                found = search.instance(compiled.id, [(Term("included", (own,)), holds)])
                yield found and found["spec"]
        sites = [own for site, own in compiled.site_ids.items() if site.expr]
        claims = [(compiled.id, Term("stands_for_all", (own,)), Term("anywhere")) for own in sites]
        proved = search.proved(claims)
        yield {site.text for site, own in compiled.site_ids.items() if site.expr} - {
            search.spaces[rgd].sites[claim.args[0]].text for rgd, claim in proved
        }


def test_instances_take_each_branch_and_say_what_they_stand_for(tmp_path):
    data = {"a": "${schema.spec.size > 3 ? 'large' : 'small'}", "b": "${string(schema.spec.size)}"}
    resources = [
        config_map("one", data),
        config_map("two", includeWhen=["${schema.spec.size > 9}"]),
    ]
    file = write(tmp_path / "rgd.yaml", rgd(resources, {"size": "integer | default=1"}))
    stage = Asking()
    results = analyse([file], Options(jobs=1), stages=[stage]).results_of(stage)
    assert list(results) == [{}, None, {"size": 10}, {}, {data["b"]}]
