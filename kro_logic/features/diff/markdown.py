"""A diff as Markdown, for a comment on a pull request or a step summary."""

from __future__ import annotations

from collections.abc import Iterator

from kro_logic.base.terminal import counted, printable
from kro_logic.features.diff.results import Diff, Upgrade
from kro_logic.features.diff.text import asides, details, effect_of, headline, summary, untold
from kro_logic.report.markdown import HEADING, item, text
from kro_logic.report.text import in_builds
from kro_logic.runtime.rollout import EFFECTS

_MOST_CHARACTERS = 60_000  # GitHub refuses a comment of more than 65,536
_SEVERITIES = (None, "warning", "error")


def diff_markdown(diff: Diff) -> str:
    """Findings come before plans, the gravest first, so that a cut loses the mildest."""
    told: set[object] = set()
    ranked = sorted(diff.upgrades, key=_gravity, reverse=True)
    changed = [each for each in ranked if not each.is_unchanged]
    findings = [each for each in diff.unread if each.severity != "note"]
    findings += (each for upgrade in changed for each in untold(upgrade, told))
    findings.sort(key=lambda each: ("error", "warning", "note").index(each.severity))
    page = _Page()
    page.add([HEADING, *(f"\n{text(line)}\n" for line in (summary(diff), *asides(diff)))])
    page.add(["\n"])
    page.add([f"- **{effect_of(each)}** {text(headline(each))}\n" for each in changed], "RGD", 0.2)
    page.add(["\n#### Findings\n\n"] * bool(findings))
    page.add(["".join(f"{line}\n" for line in item(each)) for each in findings], "finding", 0.6)
    plans = [(each, lines) for each in changed if (lines := list(details(each)))]
    page.add(["\n#### Plans\n"] * bool(plans))
    room = page.room // max(len(plans), 1)
    page.add(["".join(_section(each, lines, max(room, 6000))) for each, lines in plans], "plan")
    return "".join(page.parts)


class _Page:
    def __init__(self) -> None:
        self.parts: list[str] = []
        self.room = _MOST_CHARACTERS

    def add(self, parts: list[str], noun: str = "line", share: float = 1) -> None:
        floor = self.room * (1 - share)
        for position, part in enumerate(parts):
            size = len(part.encode("utf-16-le", "replace")) // 2
            if self.room - size < floor:
                more = counted(len(parts) - position, f"more {noun}")
                self.parts.append(f"\nAnd {more}, which `kro-logic diff` prints.\n")
                return
            self.parts.append(part)
            self.room -= size


def _section(upgrade: Upgrade, lines: list[str], room: int) -> Iterator[str]:
    shown: list[str] = []
    room -= 1000  # for what stands around the lines
    for position, line in enumerate(map(printable, lines)):
        if (room := room - len(line) - 3) < 0:
            shown.append(f"  … and {counted(len(lines) - position, 'more line')}")
            break
        # GitHub colours a line by its first character.
        is_of_object = line.startswith(" " * 6)
        shown.append(f"{line[6]}{' ' * 7}{line[8:]}" if is_of_object else f"  {line}".rstrip())
    body = "\n".join(shown).strip("\n")
    fence = "```"
    while fence in body:
        fence += "`"
    is_open = " open" * (upgrade.severity is not None)
    title = text(
        f"{effect_of(upgrade)}: {upgrade.name}{in_builds(upgrade.builds)}".replace("`", "'")
    )
    yield f"\n<details{is_open}><summary>{title}</summary>\n\n"
    yield f"{fence}diff\n{body}\n{fence}\n\n</details>\n"


def _gravity(upgrade: Upgrade) -> tuple[int, int]:
    return _SEVERITIES.index(upgrade.severity), EFFECTS.index(upgrade.effect or "none")
