"""`--output`, for any command that has a report."""

from __future__ import annotations

import os
import sys
from typing import TYPE_CHECKING

from kro_logic.base.options import UsageError
from kro_logic.cli.common import wants_colour
from kro_logic.project.config import FORMATS, Settings

if TYPE_CHECKING:
    from kro_logic.report.outcome import Report


class Output:
    """Where a report goes. Make it before the work, which a refusal then spares."""

    def __init__(self, file: str | None, settings: Settings) -> None:
        self.file = None if file == "-" else file
        self._settings = settings
        self.colour = not self.file and wants_colour(settings, sys.stdout)
        if not self.file:
            return
        if self.file in (*FORMATS, "yaml"):  # kubectl's `-o json`
            raise UsageError("`--output` names a file; choose a format with `--format`")
        if _descriptor(self.file) is None and not self._may_replace(self.file):
            raise UsageError(f"`--output` would overwrite `{self.file}`, which is not a report")

    def report(self, report: Report) -> None:
        from kro_logic.report.formats import formatted
        from kro_logic.report.summary import summary

        settings = self._settings

        self.write(
            formatted(report, settings.format, self.colour, settings.statistics, settings.verbose)
        )
        if self.file:
            sys.stderr.write(summary(report, wants_colour(settings, sys.stderr)))

    def write(self, text: str) -> None:
        if not self.file:
            sys.stdout.write(text)
            return
        from kro_logic.base.writing import write_atomically

        content, descriptor = text.encode(errors="backslashreplace"), _descriptor(self.file)
        if descriptor is not None:  # opened anew, a redirected stream would lose its position
            with open(descriptor, "wb", closefd=False) as stream:
                stream.write(content)
        elif os.path.exists(self.file) and not os.path.isfile(self.file):  # a pipe or a device
            with open(self.file, "wb") as stream:
                stream.write(content)
        else:  # the folder is the user's choice, wherever it leads
            folder, name = os.path.split(self.file)
            write_atomically(os.path.join(os.path.realpath(folder), name), content)

    def _may_replace(self, file: str) -> bool:
        from kro_logic.report.formats import is_report

        own = [
            os.path.realpath(each)
            for each in (self._settings.file, self._settings.baseline)
            if each
        ]
        if os.path.isdir(file) or os.path.realpath(file) in own:
            return False
        if not os.path.isfile(file):
            return True
        with open(file, encoding="utf-8-sig", errors="replace") as stream:
            return is_report(stream.read())


def _descriptor(file: str) -> int | None:
    """The number of the open stream that a name such as /dev/stdout or /dev/fd/3 stands for."""
    folder, name = os.path.split(os.path.abspath(file))
    if folder in ("/dev/fd", "/proc/self/fd") and name.isdecimal():
        return int(name)
    return {"stdout": 1, "stderr": 2}.get(name) if folder == "/dev" else None
