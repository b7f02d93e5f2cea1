"""What a feature does with the RGDs of a batch, once their refusals are decided."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, Generic, Literal, TypeVar

from kro_logic.base.findings import Finding

if TYPE_CHECKING:
    from kro_logic.model.batch import Batch

Result = TypeVar("Result", covariant=True)


class Stage(Generic[Result]):
    """It may run in a worker, so it must pickle, and so must its results."""

    # The RGDs whose facts it needs beside an RGD's own: those nested in it, or all of the run.
    needs: Literal["own", "nested", "all"] = "own"
    # Whether it grounds users' rules, and so needs a process that `Batch.watch` can stop.
    is_watched = False

    def run(self, batch: Batch) -> Iterable[Result]:
        """May add to `batch.facts`, ground further rules, and add findings to `batch.models`."""
        raise NotImplementedError

    def excuse(self, failure: Finding) -> Finding:
        """What to say of an RGD that could be compiled only without this stage."""
        return failure
