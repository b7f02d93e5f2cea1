"""What a feature does with the RGDs of a batch, once their refusals are decided."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Generic, Literal, TypeVar

from kro_logic.base import limits
from kro_logic.base.findings import Finding
from kro_logic.base.options import Options
from kro_logic.model.batch import Batch, Watch
from kro_logic.model.compiled import Model

Result = TypeVar("Result", covariant=True)
AT_ONCE = 12  # questions for one search, since each solve decides all of a program's RGDs anew


class Stage(Generic[Result]):
    """It may run in a worker, so it must pickle, and so must its results."""

    # The RGDs whose facts it needs beside an RGD's own: those nested in it, or all of the run,
    # without or with those of the project that are nested in them.
    needs: Literal["own", "nested", "all", "all_and_nested"] = "own"
    # Whether it grounds users' rules, and so needs a process that `Batch.watch` can stop.
    is_watched = False
    # Whether it runs under each of several kro releases, and not only the first.
    is_per_release = False

    # If no stage of a run does, most checks are left out, and no RGD counts as accepted.
    needs_verdict = True
    # Rules that must be grounded with the first step, since they ask more of its rules.
    files: tuple[str, ...] = ()

    def searches(self, options: Options) -> bool:
        """Whether it may solve the batch's program, which grounds faster if no stage does."""
        return True

    def later_files(self, options: Options) -> tuple[str, ...]:
        """Rules that `run` is sure to want if it grounds any, and that may be read ahead."""
        return ()

    def get_ready(self, options: Options) -> None:
        """May import what `run` needs. Another thread calls it, while the first step grounds."""

    def state(self, batch: Batch) -> None:
        """May add facts for those, before anything is grounded."""

    def run(self, batch: Batch) -> Iterable[Result]:
        """May add to `batch.facts`, ground further rules, and add findings to `batch.models`."""
        raise NotImplementedError

    def excuse(self, compiled: Model, failure: Finding) -> Iterable[Result]:
        """In place of `run`, for an RGD that could be compiled only without this stage."""
        compiled.findings.append(failure)
        return ()


Stages = Sequence[Stage[object]]
Outcome = tuple[list[dict[str, object]], list[list[object]]]


def restated(models: Sequence[Model], options: Options) -> Batch:
    """Finished models in a program of their own, to be searched. They are not judged again."""
    unjudged = Stage[None]()
    unjudged.needs_verdict = False
    return Batch(models, replace(options, select=("refusal",)), additions=[unjudged])


def run_batch(models: Sequence[Model], options: Options, stages: Stages) -> Outcome:
    """What was derived of each model, and each stage's results."""
    work = partial(_run, models, options, stages)
    if any(stage.is_watched for stage in stages):
        from kro_logic.engine.watchdog import watched

        return watched(work, limits.WORKER_SECONDS + len(models) / 2)
    return work(None)


def _run(models: Sequence[Model], options: Options, stages: Stages, watch: Watch | None) -> Outcome:
    batch = Batch(models, options, watch, stages, any(each.searches(options) for each in stages))
    results = [list(stage.run(batch)) for stage in stages]
    return [compiled.derived() for compiled in batch.models], results
