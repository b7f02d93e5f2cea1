"""Documents judged in batches, in worker processes when there are many. A failure costs one."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Generic, TypeVar

from kro_logic.base import limits
from kro_logic.base.bounds import Lost, run_here
from kro_logic.base.findings import Finding
from kro_logic.base.options import Options, UsageError
from kro_logic.rulebook.checks import word
from kro_logic.source.document import Document

Item = TypeVar("Item")
Result = TypeVar("Result")

# In characters of YAML. Each batch loads the rules and schemas anew, so few large ones are best.
_IN_PROCESS = 100_000
_LARGEST_BATCH = 1_500_000
_LARGEST_THOROUGH = 100_000  # each solve of a search pays for all of its batch
_CHARACTERS_A_SECOND = 20_000  # a generous rate, for a batch's time limit
_EXPRESSION_WEIGHT = 1000
_RETRIED_IN = 8  # parts


class Jobs(Generic[Item, Result]):
    """`judge` gives one result for each item of a batch. It must pickle, and so must they."""

    def __init__(
        self,
        judge: Callable[[list[Item], Options], list[Result]],
        options: Options,
        advance: Callable[[int], None] = lambda _: None,
        before_many: Callable[[], object] = bool,
    ) -> None:
        self._judge = judge
        self._options = options
        self._advance = advance
        self._before_many = before_many  # called before more forks than run at once

    def run(
        self, items: Sequence[tuple[Document, Item]], apart: bool = False, is_thorough: bool = False
    ) -> dict[Document, Result | Finding]:
        """A finding stands for a document that could not be judged. `apart` forces workers.

        `is_thorough` says that each batch is solved very often.
        """
        results: dict[Document, Result | Finding] = {}
        size = sum(_size(document) for document, _ in items)
        processes = 0
        if apart or size > _IN_PROCESS:
            from kro_logic.base.workers import usable_cpus

            processes = min(self._options.jobs or usable_cpus(), size // _IN_PROCESS + 1)
        largest = _LARGEST_THOROUGH if is_thorough else _LARGEST_BATCH
        count = processes * (size // (processes * largest) + 1) if processes else 1
        batches = _split(items, count)
        while batches:
            failed = []
            for position, outcome in self._outcomes(batches, processes):
                documents = [document for document, _ in batches[position]]
                if isinstance(outcome, list):
                    results.update(zip(documents, outcome, strict=True))
                elif isinstance(outcome, UsageError):
                    raise outcome
                elif len(documents) == 1:
                    results[documents[0]] = _failure(documents[0], outcome)
                else:
                    failed += _split(batches[position], _RETRIED_IN)
                    continue
                self._advance(len(documents))
            batches, processes = (
                failed,
                processes or 1,
            )  # what failed here may have left memory taken
        return results

    def _outcomes(
        self, batches: list[Sequence[tuple[Document, Item]]], processes: int
    ) -> Iterable[tuple[int, object]]:
        calls = [
            (
                partial(self._judge, [item for _, item in batch], self._options),
                limits.WORKER_SECONDS
                + sum(_size(each) for each, _ in batch[1:]) / _CHARACTERS_A_SECOND,
            )
            for batch in batches
        ]
        if not processes:
            return enumerate(run_here(*call) for call in calls)
        from kro_logic.base.workers import can_fork, run_apart

        if len(calls) > processes and can_fork():
            self._before_many()
        return run_apart(calls, processes)


def _size(document: Document) -> int:
    start, end, _ = document.region
    return end - start


def _weight(document: Document) -> int:
    """A guess at a document's work. An expression counts for far more than its text."""
    start, end, _ = document.region
    return 1 + end - start + _EXPRESSION_WEIGHT * document.text.count("${", start, end)


def _split(
    items: Sequence[tuple[Document, Item]], count: int
) -> list[Sequence[tuple[Document, Item]]]:
    if count == 1:
        return [items] if items else []
    from kro_logic.base.workers import balanced

    shares = balanced([_weight(document) for document, _ in items], count)
    return [[items[position] for position in share] for share in shares]


def _failure(document: Document, outcome: object) -> Finding:
    if isinstance(outcome, Exception) and os.environ.get("KRO_LOGIC_TRACEBACK"):
        raise outcome
    span, name = document.span(("kind",)), document.name
    if not isinstance(outcome, Lost):
        reason = f"{type(outcome).__name__}: {str(outcome)[:300]}"
        return word("analysis_failed", span, name, reason=reason)
    if outcome.cause == "time":
        return word("analysis_too_slow", span, name, seconds=limits.WORKER_SECONDS)
    if outcome.cause == "memory":
        return word("analysis_too_large", span, name, megabytes=limits.WORKER_BYTES >> 20)
    return word("worker_lost", span, name, reason=outcome.detail)
