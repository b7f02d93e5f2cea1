"""What charts and overlays have in common: sources, a command, and the way back from its text."""

from __future__ import annotations

import os
import shutil
import subprocess
from abc import abstractmethod
from collections.abc import Callable, Iterable, Sequence
from tempfile import TemporaryDirectory, TemporaryFile
from typing import NamedTuple

from kro_logic.base import limits
from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.base.paths import relative
from kro_logic.project.builds.tracing import Tracing
from kro_logic.project.files import Files
from kro_logic.project.git import environment
from kro_logic.source.document import Document

_LONGEST_MESSAGE = 2000


class BuildError(Exception):
    pass


class Home(NamedTuple):
    """Where a built document is written, and what it is called there."""

    file: str
    line: int
    name: str


class Build(Tracing):
    """`named` gives a path the name that the run knows it by."""

    name: str
    file: str  # what its output is called
    manifest: str  # its `Chart.yaml` or kustomization
    sources: list[str]  # the files that mean something only once they are built
    is_substituted: bool  # by Flux, after the build
    documents: Sequence[Document] = ()  # those of its output

    def __init__(
        self, folder: str, options: Options, files: Files, named: Callable[[str], str]
    ) -> None:
        self.folder, self.options, self.files, self.named = folder, options, files, named

    def shown(self, path: str) -> str:
        """As the configuration has it, and so the same in any copy of the tree."""
        return relative(path, self.options.cluster_root)

    @abstractmethod
    def command(self) -> list[str]:
        """To run in its folder."""

    @abstractmethod
    def needed(self) -> list[str]:
        """All the files that the program reads."""

    @abstractmethod
    def covered(self) -> list[str]:
        """The files for which the output stands."""

    @abstractmethod
    def home(self, document: Document) -> Home | None: ...

    def mistakes(self) -> Iterable[Finding]:
        """Those in its sources that the program lets pass."""
        return ()

    def written(self, document: Document) -> list[Document]:
        """The documents whose comments are about this one: itself, if the program keeps them."""
        return [document]

    def run(self, is_trial: bool = False) -> bytes:
        """A trial builds a copy, with the texts that stand in for files on the disk."""
        if not os.path.isfile(self.manifest):
            raise BuildError(f"`{self.shown(self.manifest)}` does not exist")
        if not is_trial:
            return _output(self.command(), self.folder)
        needed = {os.path.realpath(file): file for file in self.needed()}
        top = os.path.commonpath([folder := os.path.realpath(self.folder), *needed])
        with TemporaryDirectory(prefix="kro-logic-") as scratch:
            for path, file in needed.items():
                copy = os.path.join(scratch, os.path.relpath(path, top))
                os.makedirs(os.path.dirname(copy), exist_ok=True)
                with open(copy, "wb") as stream:
                    stream.write(self.files.content(file))
            return _output(self.command(), os.path.join(scratch, os.path.relpath(folder, top)))


class Built(str):
    """A build's output among the texts of a run. It is empty if the build did not run or failed."""

    build: Build
    is_checked = False  # whether the run reports on what it holds


def program(*choices: str) -> list[str]:
    """The first of these commands that is installed."""
    for name, *words in map(str.split, choices):
        if path := shutil.which(name):
            return [os.path.abspath(path), *words]
    raise BuildError(f"`{choices[0].split()[0]}` is not installed, or not on `PATH`")


def _output(command: list[str], folder: str) -> bytes:
    # Into files, since a pipe would stay open for as long as any child of the program lives.
    with TemporaryFile() as output, TemporaryFile() as errors:
        name = os.path.basename(command[0])
        try:
            status = subprocess.run(
                command,
                cwd=folder,
                env=environment(),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=errors,
                timeout=limits.BUILD_SECONDS,
            ).returncode
        except subprocess.TimeoutExpired:
            raise BuildError(f"`{name}` was stopped after {limits.BUILD_SECONDS} seconds") from None
        except (OSError, ValueError) as error:
            raise BuildError(f"`{name}` cannot be run: {error}") from None
        stream = errors if status else output
        stream.seek(0)
        content = stream.read(limits.FILE_BYTES + 1)
    if status:
        said = " ".join(content.decode(errors="replace").split())[-_LONGEST_MESSAGE:]
        raise BuildError(f"`{name}` says: {said}" if said else f"`{name}` ended with {status}")
    return content
