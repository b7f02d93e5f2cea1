"""Time each command and API call at the usual size and at ten times that.

Exits with 1 if one fails, grows faster than its input, or passes the memory goal.
"""

from __future__ import annotations

import argparse
import copy
import os
import re
import shutil
import subprocess
import sys
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import NamedTuple

from benchmark_shapes import SHAPES, Manifest

GROWTH = 10
MOST_RATIO = 12  # ten, and the noise of a busy machine
MOST_MEGABYTES = 500

# The words of each command, and the API call that does the same, if there is one.
CALLS = {
    "check": ("check new", "check('new')"),
    "edited": ("check new", "check('new')"),
    "fix": ("check new --fix --unsafe-fixes", None),
    "policies": ("check new --rules builtin:all", "check('new', rules=['builtin:all'])"),
    "admission": (
        "check new --rules builtin:pod-security-restricted",
        "check('new', rules=['builtin:pod-security-restricted'])",
    ),
    "kustomize": (
        "check overlay --build --config kustomize.toml",
        "check('overlay', build=True, config='kustomize.toml')",
    ),
    "helm": (
        "check chart --build --config helm.toml",
        "check('chart', build=True, config='helm.toml')",
    ),
    "rbac": ("rbac new", "rbac('new')"),
    "editor": (None, None),
    "crd": ("crd new", None),
    "render": ("render new --assume-ready", "render('new', assume_ready=True)"),
    "test": ("test all.kro-test.yaml", None),
    "generate": ("test new --generate", None),
    "graph": ("graph new", None),
    "diff": ("diff old new", "diff('old', 'new')"),
    "plan": ("diff new relabelled", "diff('new', 'relabelled')"),
    "show": ("types show new/first.yaml#spec", "resolve_type('new/first.yaml#spec')"),
    "compare": (
        "types compare old/first.yaml#spec new/first.yaml#spec",
        "compare('old/first.yaml#spec', 'new/first.yaml#spec')",
    ),
    "classes": ("types classes new", "type_classes('new')"),
    "survey": ("types survey new", "survey('new')"),
    "query": ("query flows_to(Field,Value) new", "query('flows_to(Field,Value)', 'new')"),
    "facts": ("facts new", None),
    "why": ("why template(Resource,Kind) new", None),
}
_EDITOR = [str(Path(__file__).resolve().with_name("benchmark_editor.py")), "new/first.yaml"]
_BUILT = {
    "kustomize.toml": 'overlays = ["overlay"]',
    "overlay/kustomization.yaml": "{resources: [../base], namePrefix: prod-}",
    "helm.toml": 'charts = ["chart"]',
    "chart/Chart.yaml": "{apiVersion: v2, name: chart, version: 1.0.0}",
}
# Prints the call's own CPU time, with its workers' and without the imports before it.
_API_SCRIPT = """
import os, time
from kro_logic import {name}
start = time.process_time()
{call}
print(time.process_time() - start + sum(os.times()[2:4]))
"""


class Cost(NamedTuple):
    seconds: float  # of CPU, in the process and its workers
    megabytes: float  # of the largest of those processes
    failure: str


def measure(words: list[str], folder: Path, is_api: bool) -> Cost:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        process = subprocess.Popen(
            [sys.executable, *words], cwd=folder, stdout=output, stderr=errors
        )
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        megabytes = usage.ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)
        seconds = usage.ru_utime + usage.ru_stime
        output.seek(0)
        errors.seek(0)
        if process.returncode not in ((0,) if is_api else (0, 1)):
            lines = errors.read().decode(errors="replace").splitlines()
            return Cost(seconds, megabytes, lines[-1] if lines else f"status {process.returncode}")
        if any(
            re.match(rb"(?!%).*(analysis-limit|build-failed)", line)  # `facts` prints the rules too
            for stream in (output, errors)
            for line in stream
        ):
            return Cost(seconds, megabytes, "reached a limit, or a build failed")
        output.seek(0)
        return Cost(float(output.read()) if is_api else seconds, megabytes, "")


def measure_afresh(name: str, words: list[str], inputs: Path, is_api: bool) -> Cost:
    """With only schemas in the cache, and in a copy if the call changes files."""
    shutil.rmtree(Path(os.environ["XDG_CACHE_HOME"], "kro-logic", "results"), ignore_errors=True)
    if name not in ("edited", "fix", "generate"):
        return measure(words, inputs, is_api)
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(inputs / "new", Path(folder, "new"))
        if name == "edited":
            measure(words, Path(folder), is_api)
            first = Path(folder, "new", "first.yaml")
            first.write_text("# edited\n" + first.read_text("utf-8"), "utf-8")
        return measure(words, Path(folder), is_api)


def copied(folder: str, copies: int) -> list[Manifest]:
    """A folder's documents, with its RGDs and their instances repeated under other names."""
    from kro_logic.base.options import Options
    from kro_logic.project.inputs import read_inputs
    from kro_logic.source.rgd import Rgd

    documents = read_inputs([folder], Options()).documents
    rgds = [rgd for each in documents if each.is_rgd and (rgd := Rgd(each)).schema]
    if not rgds:
        sys.exit(f"error: no RGD in {folder}")
    kinds = {(f"{rgd.group}/{rgd.version}", rgd.kind) for rgd in rgds}
    instances = [each.data for each in documents if (each.api_version, each.kind) in kinds]
    repeated = []
    for suffix in ("", *(f"x{n}" for n in range(1, copies))):
        for rgd in rgds:
            repeated.append(data := copy.deepcopy(rgd.document.data))
            data["metadata"] = {"name": rgd.name + suffix}
            data["spec"]["schema"]["kind"] = rgd.kind + suffix
        repeated += [{**each, "kind": each["kind"] + suffix} for each in instances]
    return repeated + [each.data for each in documents if each.is_crd]


def write_inputs(source: str, times: int, folder: Path) -> None:
    """The same documents in several forms, and a test of each instance.

    Each RGD of `new` has a field more than in `old`, and each of its objects in `relabelled` an
    annotation more. `base` is for an overlay, and `chart` is a chart.
    """
    from kro_logic.source.yaml_writer import to_yaml

    shape = SHAPES.get(source)
    documents = shape.build(shape.usual * times) if shape else copied(source, times)
    rgds = [each for each in documents if each["kind"] == "ResourceGraphDefinition"]
    names = [f"{position or 'first'}.yaml" for position in range(len(documents))]
    files = _BUILT | {"base/kustomization.yaml": to_yaml({"resources": names})}

    def add(*places: str) -> None:
        for name, text in zip(names, map(to_yaml, documents), strict=True):
            files.update({f"{place}/{name}": text for place in places})

    add("old")
    for schema in (rgd["spec"]["schema"] for rgd in rgds):
        schema["spec"] = {**(schema.get("spec") or {}), "addedField": "string"}
    add("new", "base", "chart/templates")
    for resource in (each for rgd in rgds for each in rgd["spec"].get("resources") or ()):
        if isinstance(metadata := resource.get("template", {}).get("metadata"), dict):
            metadata.setdefault("annotations", {"added": "yes"})
    add("relabelled")
    kinds = {rgd["spec"]["schema"]["kind"] for rgd in rgds}
    tests = [
        {
            "name": str(position),
            "instance": f"new/{position}.yaml",
            "assumeReady": True,
            "expect": {"outcome": "rendered"},
        }
        for position, document in enumerate(documents)
        if document["kind"] in kinds
    ]
    files["all.kro-test.yaml"] = to_yaml({"rgds": ["new"], "tests": tests})
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")


def runs(arguments: argparse.Namespace) -> list[tuple[str, str, list[str]]]:
    found = []
    for name in arguments.command or CALLS:
        words, call = CALLS[name]
        if name in ("helm", "kustomize") and not shutil.which(name):
            print(f"note: `{name}` is not installed, so that call is left out", file=sys.stderr)
            continue
        found.append((name, "command", ["-m", "kro_logic", *words.split()] if words else _EDITOR))
        if call:
            script = _API_SCRIPT.format(name=call.partition("(")[0], call=call)
            found.append((name, "api", ["-c", script]))
    return [run for run in found if arguments.through in (None, run[1])]


def remark(usual: Cost, large: Cost) -> str:
    if failure := usual.failure or large.failure:
        return f"failed: {failure}"
    if large.seconds > MOST_RATIO * usual.seconds:
        return "grows too fast"
    return "too much memory" if large.megabytes > MOST_MEGABYTES else ""


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "inputs", nargs="*", metavar="INPUT", help=f"a folder, or one of {', '.join(SHAPES)}"
    )
    parser.add_argument("--command", action="append", choices=CALLS, help="default: all")
    parser.add_argument("--through", choices=("command", "api"), help="default: both")
    parser.add_argument("--scale", type=int, default=1, help="multiplies both sizes")
    parser.add_argument("--repeat", type=int, default=1, help="runs, of which the fastest counts")
    arguments = parser.parse_args()
    for source in arguments.inputs:
        if source not in SHAPES and not os.path.isdir(source):
            parser.error(f"`{source}` is neither a shape nor a folder")
    return arguments


def main() -> int:
    arguments = parse_arguments()
    row = "{:<17} {:<9} {:<8} {:>8} {:>8} {:>6} {:>8}  {}".format
    print(row("input", "call", "through", "usual s", "x10 s", "ratio", "peak MB", "").rstrip())
    remarks, repeats, calls = [], range(arguments.repeat), runs(arguments)
    # A child's peak memory starts at its parent's, so another process builds the inputs.
    with tempfile.TemporaryDirectory() as scratch, ProcessPoolExecutor(1) as builder:
        os.environ["XDG_CACHE_HOME"] = os.path.join(scratch, "cache")
        os.environ["KRO_LOGIC_TRACEBACK"] = "1"  # an internal error is no result
        for position, source in enumerate(arguments.inputs or SHAPES):
            folders = {times: Path(scratch, f"{position}-{times}") for times in (1, GROWTH)}
            for times, folder in folders.items():
                builder.submit(write_inputs, source, times * arguments.scale, folder).result()
            measure(["-m", "kro_logic", "graph", "new"], folders[1], False)  # fills the caches
            for name, through, words in calls:
                usual, large = (
                    min(measure_afresh(name, words, each, through == "api") for _ in repeats)
                    for each in folders.values()
                )
                remarks.append(remark(usual, large))
                seconds = f"{usual.seconds:.2f}", f"{large.seconds:.2f}"
                figures = *seconds, f"{large.seconds / usual.seconds:.1f}", round(large.megabytes)
                print(row(source, name, through, *figures, remarks[-1]).rstrip(), flush=True)
    return int(any(remarks))


if __name__ == "__main__":
    sys.exit(main())
