"""How many cores the models run on."""

import math
import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path, PurePosixPath

_MOST_BY_DEFAULT = 8  # one thread parses, and cannot feed more


def default_jobs() -> int:
    return min(usable_cores(), _MOST_BY_DEFAULT)


def usable_cores() -> int:
    """A container sees all the machine's cores, even where it may use the time of only a few."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min([cores, *map(math.ceil, cpu_quotas(Path("/")))])


def cpu_quotas(root: Path) -> Iterator[float]:
    """In cores, the limit of each control group that the process is in, and of the groups above those."""
    for folder in _control_groups(root):
        for files in (["cpu.max"], ["cpu.cfs_quota_us", "cpu.cfs_period_us"]):  # version 2, and version 1
            with suppress(OSError, ValueError):
                quota, period = map(int, " ".join((folder / name).read_text() for name in files).split())
                if quota > 0:  # no limit is "max" in version 2, and -1 in version 1
                    yield quota / period


def _control_groups(root: Path) -> Iterator[Path]:
    """A container may be told its group's path on the host, but have that group mounted as the topmost."""
    with suppress(OSError):
        for line in os.fsdecode((root / "proc/self/cgroup").read_bytes()).splitlines():
            _, controllers, path = line.split(":", 2)
            if not controllers or "cpu" in controllers.split(","):
                group = PurePosixPath(path.lstrip("/"))
                yield from (root / "sys/fs/cgroup" / controllers / each for each in [group, *group.parents])
