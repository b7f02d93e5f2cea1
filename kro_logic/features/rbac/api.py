"""The least ClusterRole that kro needs for some RGDs."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

from kro_logic.base.json_data import Json
from kro_logic.base.names import PATH_SEGMENT
from kro_logic.base.options import Options, UsageError
from kro_logic.base.paths import Paths, path_list
from kro_logic.base.terminal import listed
from kro_logic.engine.program import Program
from kro_logic.features.render.preparation import unreadable_inputs, verdicts_only
from kro_logic.model.facts.store import Facts, Spot
from kro_logic.model.policy_rules import policy_rules
from kro_logic.model.rbac_facts import state_uses
from kro_logic.model.repository import circles_of, state_rgds
from kro_logic.project.config import StrPath, load_settings
from kro_logic.project.roles import AGGREGATION_LABEL, RBAC_GROUP
from kro_logic.report.placing import Placing
from kro_logic.rulebook.files import rule_files
from kro_logic.rulebook.releases import features_of

_SWEEPS = {
    "bind": "needs `bind` on roles that may give any right",
    "escalate": "needs `escalate`, with which kro can write any right into a role",
}


@dataclass(frozen=True, slots=True)
class LeastRole:
    manifest: dict[str, Json]
    gaps: tuple[str, ...]  # why it may not suffice
    cautions: tuple[str, ...]  # what it allows beyond the RGDs' own needs, and what is a guess
    notices: tuple[str, ...]  # about the run itself

    @property
    def ok(self) -> bool:
        return not self.gaps


def rbac(
    paths: Paths = ".",
    *,
    name: str | None = None,
    config: StrPath | bool = True,
    **settings: object,
) -> LeastRole:
    """The role that `kro-logic rbac` prints. `config` and `settings` are as for `check`."""
    named = path_list(paths)
    return least_role(named, load_settings(named, config, **settings).options, name)


def least_role(paths: Sequence[str], options: Options, name: str | None) -> LeastRole:
    if name is not None and PATH_SEGMENT.problem(name):
        raise UsageError(f"a ClusterRole cannot be named `{name}`")
    analysis = verdicts_only(paths, replace(options, ignore_missing_schemas=True))
    unread = [each.located for each in unreadable_inputs(analysis)]
    if not analysis.rgds:
        raise UsageError("\nnote: ".join(["found no RGD", *unread]))
    facts, program = Facts(), Program()
    models = state_rgds(facts, analysis, circles_of(options))
    for own, compiled in models.items():
        state_uses(facts, own, compiled)
    program.ground(rule_files("rbac/needs.lp", "rbac/least.lp"), facts.take())

    def about(use: int, text: str) -> str:
        spot = facts.thing(use, Spot)
        return f"`{spot.name}` of `{spot.source.name}` {text}"

    counted = [models[own] for (own,) in program.atoms("counted_rgd", 1)]
    gaps, placing = set(unread), Placing(analysis.inputs.texts)
    for compiled in (each for each in counted if each.verdict != "accepted"):
        state = "is refused by kro" if compiled.verdict == "refused" else "has no verdict"
        document = compiled.rgd.document
        file = placing.home(document.file, document.line).file
        gaps.add(f"the RGD `{document.name}` in {file} {state}; `kro-logic check` says why")
    cautions = {about(use, _SWEEPS[verb]) for use, verb in program.atoms("sweeping", 2)}
    if guesses := {f"`{name}.{group}`" for _, group, name in program.atoms("counted_guess", 3)}:
        cautions.add(f"without a CRD, a plural is a guess: {listed(sorted(guesses))}")
    if name is None:
        only = analysis.rgds[0].rgd.name if len(analysis.rgds) == 1 else ""
        name = f"kro:controller:{only or 'rgds'}"
    manifest: dict[str, Json] = {
        "apiVersion": f"{RBAC_GROUP}/v1",
        "kind": "ClusterRole",
        "metadata": {"name": name, "labels": {AGGREGATION_LABEL: "true"}},
        "rules": policy_rules(program.atoms("least_right", 4)),
    }
    notices = [*analysis.notices]
    if "uncompared" in features_of(options):
        notices.append("the verbs are those that kro 0.9.4 uses; a later release may need others")
    return LeastRole(manifest, tuple(sorted(gaps)), tuple(sorted(cautions)), tuple(notices))
