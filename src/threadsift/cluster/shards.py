"""What the formats have in common: a file is cut into shards, and a shard is read as threads."""

from dataclasses import dataclass, field

from threadsift.cluster.places import Place
from threadsift.errors import SourceError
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


def refuse_pieces(origin: Origin, place: str) -> None:
    """Call it after each record. The rest of a thread that comes in pieces may be in any other shard."""
    if origin.run.collectors:
        origin.run.collectors.clear()
        raise SourceError(
            f"{origin.name}, {place}: this is a piece of a thread (an event, a message or a loose comment). "
            "Pieces are joined only without --ray."
        )
