"""Runs a job's tasks on a pool of Ray Data actors."""

import gc
import logging
import os
from collections.abc import Generator
from typing import Any

from threadsift.cluster.session import ray_session
from threadsift.cluster.worker import Job, Worker
from threadsift.core.errors import ThreadsiftError
from threadsift.model.cores import usable_cores


class AnalyzeShard:
    def __init__(self, job: list[Any]) -> None:
        import ray

        gc.set_threshold(100_000)  # as the command does
        os.environ["TOKENIZERS_PARALLELISM"] = "false"
        self._worker = Worker(ray.get(job[0]))

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        return {"failure": self._worker.attempt(int(row["task"])).encode(errors="backslashreplace").decode()}


def run_on_ray(job: Job, address: str, actors: int | None) -> Generator[str, None, None]:
    """As each task ends: why it failed, or "". Ray restarts an actor that dies, and gives it its task again."""
    tasks = len(job.tasks)
    with ray_session(address, min(actors or usable_cores(), tasks), sum(map(len, job.model.values()))):
        import ray.data

        _quieten(ray.data.DataContext.get_current())
        cores = max(1, int(ray.cluster_resources().get("CPU", 0)))
        most = min(actors or cores, tasks)
        # The pool may shrink to one, so that the actor of a lost node can have the core of one that is done.
        pool = ray.data.ActorPoolStrategy(
            min_size=1, initial_size=min(most, cores), max_size=most, max_tasks_in_flight_per_actor=1
        )
        numbers = ray.data.from_items([{"task": index} for index in range(tasks)], override_num_blocks=tasks)
        # By reference: Ray Data copies and logs its arguments, and the job has the model and perhaps credentials.
        stored = ray.put(job)
        ended = numbers.map(AnalyzeShard, fn_constructor_args=[[stored]], compute=pool, num_cpus=1)
        try:
            for batch in ended.iter_batches(batch_size=None, prefetch_batches=0):
                yield from batch["failure"]
        except Exception as error:  # Ray has no narrower base class
            cause = job.output.scrubbed(str(error).strip().rpartition("\n")[2].rstrip("."))
            raise ThreadsiftError(
                f"Ray gave up ({cause}). Check that every node has threadsift with its ray extra, and run the same "
                "command again: finished shards are kept."
            ) from None


def _quieten(context: Any) -> None:
    """Its log files stay."""
    context.enable_progress_bars = context.print_on_execution_start = False
    for handler in logging.getLogger("ray.data").handlers:
        if handler.name == "console":
            handler.setLevel(logging.CRITICAL)
