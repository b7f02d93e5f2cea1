"""A worker that hangs, dies or wears out is replaced."""

import asyncio

import pytest
from lsprotocol import types
from worker_jobs import crash, hang, process_id

from kro_logic.base import limits
from kro_logic.lsp.buffers import State
from kro_logic.lsp.server import Server
from kro_logic.lsp.workers import Failure, Worker


@pytest.fixture
async def run(tmp_path):
    worker, state = Worker(seconds=3), State({}, (), 0, "utf-16")
    yield lambda job: worker.run(state, str(tmp_path / "a.yaml"), job)
    await worker.close()


@pytest.mark.parametrize(("job", "reason"), [(hang, "more than 3 seconds"), (crash, "ended")])
async def test_a_failure_costs_one_job(run, job, reason):
    first = await run(process_id)
    with pytest.raises(Failure, match=reason):
        await run(job)
    assert await run(process_id) != first


async def test_a_stale_job_is_stopped_and_a_waiting_one_never_runs(run, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_STALE_SECONDS", 0)
    first = await run(process_id)
    jobs = [asyncio.create_task(run(hang)) for _ in range(100)]
    await asyncio.sleep(0)
    for job in jobs:
        job.cancel()
    assert await run(process_id) != first


async def test_a_worn_worker_is_replaced(run, monkeypatch):
    monkeypatch.setattr(limits, "EDITOR_WORKER_JOBS", 2)
    one, two, three = [await run(process_id) for _ in range(3)]
    assert one == two != three


async def test_the_server_keeps_nothing_of_a_notification():
    protocol = Server().protocol
    for _ in range(3):
        params = types.SetTraceParams(types.TraceValue.Off)
        protocol.handle_message(types.SetTraceNotification(params))
    assert not protocol._request_futures
