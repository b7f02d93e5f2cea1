"""`kro-logic types`."""

from __future__ import annotations

import argparse
import json
import sys
from collections.abc import Iterable, Sequence

from kro_logic.base.findings import Finding
from kro_logic.base.terminal import printable
from kro_logic.cli import common
from kro_logic.project.config import Settings

HELP = "show, compare, classify and survey types"

_REFERENCE = "FILE#Type, FILE#spec.field, apps/v1/Deployment.spec, or a SimpleSchema literal"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(dest="action", metavar="ACTION", required=True)

    def action(name: str, help: str, *formats: str) -> argparse.ArgumentParser:
        added = actions.add_parser(name, help=help, description=help, allow_abbrev=False)
        added.add_argument("--format", choices=("text", "json", *formats), default="text")
        common.add_analysis_arguments(added)
        return added

    show = action("show", "print a resolved type")
    show.add_argument("reference", metavar="REF", help=_REFERENCE)
    show.add_argument("--depth", type=int, metavar="N", help="levels of fields to print as text")

    compare = action("compare", "put two types to each relation, in both directions")
    compare.add_argument("a", metavar="A", help=_REFERENCE)
    compare.add_argument("b", metavar="B", help="the same")

    versions = action("versions", "compare all versions of each CRD, unserved ones too")
    classes = action("classes", "partition the types of RGDs and CRDs by shape")
    classes.add_argument("--all", action="store_true", help="print every class, with every member")

    survey = action("survey", "tabulate assignments and ternaries under each relation", "csv")
    survey.add_argument(
        "--pairs", metavar="FILE", help="a YAML file with a list of `pairs` of types"
    )
    survey.add_argument("--all", action="store_true", help="print every row, not only the gaps")

    for each in (versions, classes, survey):
        common.add_paths(each)
    survey.set_defaults(usual_paths=[])  # `--pairs` alone reads no others
    for each in (compare, versions, survey):
        each.add_argument(
            "--relation",
            dest="files",
            action="append",
            default=[],
            metavar="FILE",
            help="an .lp file that defines another relation; repeatable",
        )


def run(arguments: argparse.Namespace) -> int:
    actions = {"show": _show, "compare": _compare, "classes": _classes, "survey": _survey}
    actions["versions"] = _versions
    unread = actions[arguments.action](arguments, common.settings_from(arguments))
    return common.print_problems(unread)


def _show(arguments: argparse.Namespace, settings: Settings) -> Sequence[Finding]:
    from kro_logic.features.types.display import as_openapi, outline
    from kro_logic.features.types.references import References

    found = References(settings.options).resolve(arguments.reference)
    if arguments.format == "json":
        _print_json({"name": found.name, "schema": as_openapi(found.schema)})
    else:
        _print_lines(outline(found.name, found.schema, arguments.depth))
    return ()


def _compare(arguments: argparse.Namespace, settings: Settings) -> Sequence[Finding]:
    from kro_logic.features.types import api, text

    comparison = api.compare(arguments.a, arguments.b, relations=arguments.files, config=settings)
    if arguments.format == "json":
        _print_json(comparison.as_json())
    else:
        _print_lines(text.comparison_lines(comparison))
    return ()


def _versions(arguments: argparse.Namespace, settings: Settings) -> Sequence[Finding]:
    from kro_logic.features.types import api, text

    crds, unread = api.compare_versions(arguments.paths, relations=arguments.files, config=settings)
    if arguments.format == "json":
        _print_json([each.as_json() for each in crds])
    else:
        _print_lines(text.version_lines(crds))
    return unread


def _classes(arguments: argparse.Namespace, settings: Settings) -> Sequence[Finding]:
    from kro_logic.features.types import api, text

    classes, unread = api.type_classes(arguments.paths, config=settings)
    if arguments.format == "json":
        _print_json([each.as_json() for each in classes])
    else:
        _print_lines(text.class_lines(classes, arguments.all))
    return unread


def _survey(arguments: argparse.Namespace, settings: Settings) -> Sequence[Finding]:
    from kro_logic.features.types import api, text

    survey = api.survey(
        arguments.paths, pairs=arguments.pairs, relations=arguments.files, config=settings
    )
    if arguments.format == "json":
        _print_json([row.as_json() for row in survey.rows])
    elif arguments.format == "csv":
        text.write_csv(survey, sys.stdout)
    else:
        _print_lines(text.survey_lines(survey, arguments.all))
    return survey.unread


def _print_json(data: object) -> None:
    print(json.dumps(data, indent=2))


def _print_lines(lines: Iterable[str]) -> None:
    sys.stdout.writelines(printable(line) + "\n" for line in lines)
