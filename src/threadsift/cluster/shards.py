"""What the formats have in common: a file is cut into shards, and a shard is read as threads."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from threadsift.cluster.places import Place
from threadsift.core.errors import TEXT_FAULTS, SourceError, fault
from threadsift.core.records import RecordError
from threadsift.sources.reading import Origin


@dataclass(frozen=True, kw_only=True)
class Shard:
    file: Place
    first: int  # its first line or row, counted from 1
    count: int
    digest: str  # of the content

    def changed(self) -> SourceError:
        return SourceError(
            f"{self.file.name} changed during the run, or is another file on this node. Every node needs the same one."
        )


@dataclass
class Cut:
    """What became of one file."""

    shards: list[Shard] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


@contextmanager
def on_its_own(origin: Origin, place: str) -> Iterator[None]:
    """Around the work on one record, which then fails alone, and with its place named."""
    try:
        yield
        if origin.run.collectors:  # the rest of that thread may be in any other shard
            raise RecordError(
                "this is a piece of a thread (an event, a message or a loose comment). "
                "Pieces are joined only without --ray"
            )
    except RecordError as error:
        raise SourceError(f"{origin.name}, {place}: {error}.") from None
    except TEXT_FAULTS as error:
        raise SourceError(f"{origin.name}, {place}: {fault(error)}") from None
    finally:
        origin.run.collectors.clear()
