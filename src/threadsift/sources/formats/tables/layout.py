"""Which of a table's columns holds what, as it was worked out."""

from dataclasses import dataclass
from functools import cached_property

from threadsift.core.labels import Markup
from threadsift.sources.formats.tables.jira_columns import Columns
from threadsift.sources.formats.tables.names import Field, names_a_comment
from threadsift.sources.formats.tables.values import Cells

_MOST_LISTED = 12
_LONGEST_SHOWN = 60
# Their further columns stand in only where the first is empty.
_ALTERNATIVES = Field.ID, Field.AUTHOR, Field.URL, Field.PROJECT, Field.STATUS, Field.CREATED, Field.VOTES
_SPOKEN = {Field.KEY: Field.ID, Field.STEPS: Field.BODY, Field.PUBLIC: Field.PRIVATE, Field.ACCESS: Field.PRIVATE}


@dataclass(frozen=True)
class Layout:
    header: Cells
    columns: Columns
    unused: list[str]  # the names of those that hold something, the wordiest first
    is_jira: bool = False
    lists_comments: bool = False  # on threads that are in another table
    lists_posts: bool = False  # a thread's further rows are its comments

    @cached_property
    def joins_rows(self) -> bool:
        """Whether a thread may have a row for each comment."""
        replies = [] if Field.RATING in self.columns else self.columns.get(Field.REPLY, [])
        return self.lists_posts or (len(self.columns.get(Field.COMMENT) or replies) == 1 and not self.lists_comments)

    @cached_property
    def marks(self) -> list[tuple[int, Field, bool]]:
        """The columns that say what is private, and whether they say it of the row's comment alone."""
        has_comments = not (self.lists_comments or {Field.COMMENT, Field.REPLY}.isdisjoint(self.columns))
        return [
            (index, field, has_comments and names_a_comment(self.header[index]))
            for field in (Field.PRIVATE, Field.PUBLIC, Field.ACCESS)
            for index in self.columns.get(field, ())
        ]

    @property
    def markup(self) -> Markup:
        return Markup.JIRA if self.is_jira else Markup.PLAIN if Field.RATING in self.columns else Markup.MARKDOWN

    def account(self) -> str:
        """Which column became what, in the words that `--column` takes."""
        used: dict[Field, list[str]] = {}
        for field in filter(self.columns.__contains__, Field):
            names = [self.header[index] for index in self.columns[field]]
            used.setdefault(_SPOKEN.get(field, field), []).extend(names[:1] if field in _ALTERNATIVES else names)
        said = ", ".join(f"{field.name.lower()}={listed(names, '+')}" for field, names in used.items())
        return f"{said}; unused: {listed(self.unused)}" if self.unused else said


def listed(names: Cells, separator: str = ", ") -> str:
    shown = [f'"{" ".join(name[:_LONGEST_SHOWN].split())}"' for name in dict.fromkeys(names)]
    more = f" and {len(shown) - _MOST_LISTED:,} more" if shown[_MOST_LISTED:] else ""
    return separator.join(shown[:_MOST_LISTED]) + more
