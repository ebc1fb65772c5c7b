"""A piece of a post, traced to its place."""

from dataclasses import dataclass, field, fields

from threadsift.core.threads import OPENING_PARTS, Part, Post
from threadsift.digest.entries import Entry, Line


@dataclass(frozen=True, slots=True)
class Excerpt:
    """A list item or a piece of code, in the same part as its quote. Code keeps its line breaks."""

    start: int
    end: int
    text: str


@dataclass(frozen=True, slots=True)
class Quote:
    """One sentence, with the list or code that it leads into."""

    entry: Entry = field(repr=False)
    part: Part
    start: int
    end: int
    text: str
    items: tuple[Excerpt, ...] = ()
    code: Excerpt | None = None
    is_cut: bool = False  # the list or the code goes on

    @classmethod
    def of(cls, entry: Entry, line: Line) -> "Quote":
        return cls(entry, line.part, line.start, line.end, line.text)

    def holds(self, other: "Quote") -> bool:
        """Whether that starts within this sentence or its list."""
        end = self.items[-1].end if self.items else self.end
        return self.entry is other.entry and self.part == other.part and self.start <= other.start < end

    @property
    def line(self) -> Line:
        return self.entry.lines_up_to(self.part)[self.entry.place(self.part, self.start)]

    @property
    def votes(self) -> int | None:
        """Its comment's own. Those on an opening post are for the thread."""
        return None if self.part in OPENING_PARTS else self.post.reactions

    @property
    def post(self) -> Post:
        return self.entry.post(self.part)

    @property
    def author(self) -> str | None:
        return self.post.author

    @property
    def created_at(self) -> str | None:
        return self.post.created_at

    @property
    def url(self) -> str | None:
        """The comment's link, or failing that the thread's. As the source gave it: a renderer must check its scheme."""
        return self.post.url or self.entry.thread.url


@dataclass(frozen=True, slots=True)
class Sections:
    """Each field holds a tuple of quotes, one quote, or None."""

    def quotes(self) -> list[tuple[str, Quote]]:
        """In reading order, each with its field's name."""
        held = ((section.name, getattr(self, section.name)) for section in fields(self))
        return [(name, quote) for name, own in held for quote in ([own] if isinstance(own, Quote) else own or ())]
