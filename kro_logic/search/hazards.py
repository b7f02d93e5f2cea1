"""The hazard checks as questions to the search, and its answers as findings."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from kro_logic.base.findings import Finding
from kro_logic.engine.terms import Term
from kro_logic.model.batch import Batch
from kro_logic.model.compiled import Model
from kro_logic.model.first_step import hazard_rules
from kro_logic.rulebook import checks
from kro_logic.rulebook.checks import Rule
from kro_logic.search.report import Reach, Report, remedies_of
from kro_logic.search.solving import Search, Witness


def find_hazards(batch: Batch) -> None:
    """Add the findings of the selected hazard rules to the RGDs that kro does not refuse."""
    if wanted := hazard_rules(batch.options):
        for compiled, finding, _ in hazards(search_for(batch, wanted)):
            compiled.add(finding)
        for compiled in (each for each in batch.models if each.verdict != "refused"):
            rgd = compiled.rgd
            if site := next((each for each in rgd.status if each.role == "condition"), None):
                span = rgd.document.span(site.path)
                compiled.add(checks.word("unsearched_conditions", span, rgd.name))


def search_for(batch: Batch, rules: Sequence[Rule]) -> Search:
    needs = {need for rule in rules for need in rule.needs}
    search = Search(batch, needs | {"odd_values"} if batch.options.show_notes else needs)
    if search.is_idle:
        search.spaces.clear()
    else:
        search.ground(rule.file for rule in rules)
    return search


def hazards(search: Search) -> Iterator[tuple[Model, Finding, Witness | None]]:
    if not search.spaces:
        return
    witnesses = search.witnesses()
    least = search.met_by_least({each.goal.rgd for each in witnesses if each.grade == "warning"})
    proved = search.proved(
        [
            (*each.claim, place)
            for each in witnesses
            if _may_be_certain(search, each)
            for place in each.goal.places[each.grade]
        ]
    )
    remedies = remedies_of(search.batch) if witnesses else {}
    reports = {rgd: Report(space, search.batch, remedies) for rgd, space in search.spaces.items()}
    for witness in witnesses:
        report, claim = reports[witness.goal.rgd], witness.claim
        if search.batch.options.flux and report.rests_on_stand_in(witness.place):
            continue
        if witness.grade == "conjecture" and claim not in proved:
            yield report.compiled, report.undecided("unproved_fault", witness.goal), None
            continue
        reach: Reach = "every" if claim in proved else "least" if claim in least else "some"
        finding = report.finding(witness, reach)
        # An overlay or a Flux variable may change what the proof rests on.
        is_final = all(at[:1] == ("metadata",) for at in report.compiled.rgd.document.placeholders)
        is_error = claim in proved - search.deliberate and is_final
        if witness.grade == "note":
            finding = replace(finding, severity="note")
        elif is_error and finding.severity == "warning":
            finding = replace(finding, severity="error")
        yield report.compiled, finding, witness
    for goal in search.unconfirmed:
        report, rule = reports[goal.rgd], checks.messages()[goal.fault.name].rule
        undecided = replace(report.undecided("unconfirmed_fault", goal), rule=rule)
        yield report.compiled, report.flaw(goal) or undecided, None
    for rgd, report in reports.items():
        effort = search.spaces[rgd].effort
        yield from ((report.compiled, report.untried(each), None) for each in effort.untried)
        if rgd in search.unsearched:
            yield report.compiled, report.unsearched(), None
        elif effort.skipped or rgd in search.abandoned:
            yield report.compiled, report.unanalysed(effort.skipped), None
        elif effort.skipped_odd:
            note = replace(report.unanalysed(effort.skipped_odd), severity="note")
            yield report.compiled, note, None


def _may_be_certain(search: Search, witness: Witness) -> bool:
    if witness.grade != "warning":
        return witness.grade == "conjecture"
    rule = checks.rules()[checks.messages()[witness.goal.fault.name].rule]
    return "proof" in rule.needs and (witness.goal.rgd, Term("all_faulty")) not in search.refuted
