"""`kro-logic types`."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Iterable, Sequence

from kro_logic.base.findings import Finding
from kro_logic.base.json_data import json_text
from kro_logic.base.terminal import printable
from kro_logic.cli import common
from kro_logic.features.types.display import as_openapi, outline
from kro_logic.features.types.references import References


def run(arguments: argparse.Namespace) -> int:
    settings = common.settings_from(arguments)
    unread: Sequence[Finding] = ()

    def show(data: Callable[[], object], lines: Callable[[], Iterable[str]]) -> None:
        if arguments.format == "json":
            sys.stdout.write(json_text(data()))
        else:
            sys.stdout.writelines(printable(line) + "\n" for line in lines())

    if arguments.action == "show":
        found = References(settings.options).resolve(arguments.reference)
        show(
            lambda: {"name": found.name, "schema": as_openapi(found.schema)},
            lambda: outline(found.name, found.schema, arguments.depth),
        )
        return 0
    from kro_logic.features.types import api, text  # which `show` does without

    files = getattr(arguments, "files", None) or []
    if arguments.action == "compare":
        pair = api.compare(arguments.a, arguments.b, relations=files, config=settings)
        show(pair.as_json, lambda: text.comparison_lines(pair))
    elif arguments.action == "versions":
        crds, unread = api.compare_versions(arguments.paths, relations=files, config=settings)
        show(lambda: [each.as_json() for each in crds], lambda: text.version_lines(crds))
    elif arguments.action == "classes":
        classes, unread = api.type_classes(arguments.paths, config=settings)
        show(
            lambda: [each.as_json() for each in classes],
            lambda: text.class_lines(classes, arguments.all),
        )
    else:
        survey = api.survey(
            arguments.paths, pairs=arguments.pairs, relations=files, config=settings
        )
        unread = survey.unread
        if arguments.format == "csv":
            text.write_csv(survey, sys.stdout)
        else:
            show(
                lambda: [row.as_json() for row in survey.rows],
                lambda: text.survey_lines(survey, arguments.all),
            )
    return common.print_problems(unread)
