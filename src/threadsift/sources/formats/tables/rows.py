"""Translates one row of a table. Dates that can be read in several ways stay as written, for `date_order`."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from threadsift.core.labels import Kind, Markup
from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.tables.jira_columns import JIRA_COMMENT, JIRA_KEY
from threadsift.sources.formats.tables.layout import Layout
from threadsift.sources.formats.tables.names import Field, is_secret, says_private
from threadsift.sources.formats.tables.values import NO, NOTHING, YES, Cells, count_in
from threadsift.sources.parsing.dates import plain_date, readings
from threadsift.sources.parsing.fields import issue_address, names, person, stable_id
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.parsing.states import State, means_closed, state_of
from threadsift.sources.reading import Skip, Tally
from threadsift.sources.spelling import folded

_HTML = re.compile(r"<(?:div|p|span|ul|ol|h[1-6]|b|strong|table|img|br)\b[^<>]*>.*>\s*", re.DOTALL | re.IGNORECASE)
_LOCAL_TIME = re.compile(r"[\d-]{10}T[\d:]{8}")
_LABEL_NAME = re.compile(r"""['"]name['"]: ?(['"])(.{1,200}?)\1[,}]""")
_REFERENCE = re.compile(r"[A-Z][A-Z\d_]*-\d+|\d+(?=(?:\.0)?/?(?:$|[,; ]))")
_ID_DECORATION = re.compile(r"^#|^t3_|(?<=\d)\.0$")
_GONE = "[deleted]", "[removed]"  # Reddit's
_KINDS = {kind.value: kind for kind in Kind}
_MARKUPS = {markup.value: markup for markup in Markup}


class Row:
    def __init__(self, cells: Cells, layout: Layout, listed: Sequence[Post] = ()) -> None:
        """`listed` are the comments that a record holds in a list."""
        self._cells, self.layout, self._listed = cells, layout, listed

    def all(self, field: Field) -> list[str]:
        indexes = self.layout.columns.get(field)
        return (
            [cell for index in indexes if index < len(self._cells) and (cell := self._cells[index])] if indexes else []
        )

    def fact(self, field: Field) -> str | None:
        for index in self.layout.columns.get(field, ()):
            if index < len(self._cells) and (cell := self._cells[index]).lower() not in NOTHING and cell not in _GONE:
                return cell
        return None

    @property
    def identifier(self) -> str | None:
        written = self.fact(Field.KEY) or self.fact(Field.ID) or ""
        return _ID_DECORATION.sub("", written) or None

    @property
    def name(self) -> tuple[str | None, str]:
        """Its thread's project and id."""
        identifier, address = self.identifier or "", issue_address(self._url())
        if self.layout.is_jira and JIRA_KEY.fullmatch(identifier):
            return identifier.rpartition("-")[0], identifier
        project = self.fact(Field.PROJECT)
        return (project or address["project"], identifier or address["number"]) if address else (project, identifier)

    @property
    def title(self) -> str | None:
        return next(iter(self.all(Field.TITLE)), None)

    @property
    def has_text(self) -> bool:
        return bool(self.all(Field.TITLE) or self._texts())

    def is_private(self, *, in_its_comment: bool = False) -> bool:
        return any(
            marks_as_private(field, self._cells[index])
            for index, field, is_of_comment in self.layout.marks
            if is_of_comment == in_its_comment and index < len(self._cells)
        )

    def thread(self, tally: Tally) -> Thread | None:
        comments = self._listed
        title, (project, identifier), url = self.title, self.name, self._url()
        address, linked = issue_address(url), self.fact(Field.PULL_REQUEST)
        # A tracker's issue may have been exported without its text, but a row with only a number is empty.
        if not (self.has_text or comments or JIRA_KEY.fullmatch(identifier) or address):
            tally.skip(Skip.NO_TEXT)
            return None
        is_marked = linked and (linked.lower() in YES - {"1"} or linked.endswith((f"/pull/{identifier}", "}")))
        if is_marked or (address and address["kind"] in ("pull", "pulls", "merge_requests")):
            tally.skip(Skip.PULL_REQUEST)
            return None
        texts, stated = self._texts(), self.fact(Field.MARKUP)
        markup = _MARKUPS.get(stated or "") or self.layout.markup
        if any(map(_HTML.fullmatch, texts)) and markup is not Markup.JIRA and not stated:
            texts, markup = list(map(text_of, texts)), Markup.MARKDOWN
        body = "\n\n".join(texts) or None
        author = person(self.fact(Field.AUTHOR))
        created, updated, closed = map(self._date, (Field.CREATED, Field.UPDATED, Field.CLOSED))
        original = _REFERENCE.search((self.fact(Field.DUPLICATE_OF) or "")[:200])
        # A help desk repeats the description as the first comment.
        posts = (*comments[bool(comments) and comments[0].body == body :], *self.comments(tally))
        tally.expect_comments(count_in(self.fact(Field.COMMENT_COUNT)), len(posts))
        return Thread(
            id=identifier or stable_id(title, body, author, created, project),
            title=title,
            body=body,
            markup=markup,
            author=author,
            author_association=self.fact(Field.ASSOCIATION),
            is_bot=bot.lower() in YES if (bot := self.fact(Field.IS_BOT)) else None,
            created_at=created,
            url=url,
            reactions=self.votes(),
            project=project,
            **self._state(),
            updated_at=updated,
            closed_at=closed if closed and readings(closed) else None,
            labels=self._names(Field.TYPE, Field.LABELS),
            components=self._names(Field.COMPONENTS) or None,
            issue_type=self.fact(Field.TYPE),
            milestone=self._milestone(),
            duplicate_of=original[0] if original else None,
            pull_request=linked if linked and linked.lower() not in NO else None,
            comments=posts,
            kind=_KINDS.get((self.fact(Field.KIND) or "").lower()),
        )

    def comments(self, tally: Tally) -> Iterator[Post]:
        notes, replies = self.all(Field.PRIVATE_NOTE), self.all(Field.REPLY)
        if notes and tally.withholds(Skip.PRIVATE, len(notes)):
            notes = []
        if Field.RATING in self.layout.columns:
            tally.skipped[Skip.STORE_REPLY] += len(replies)
            replies = []
        cells = self.all(Field.COMMENT) + replies
        if cells and self.is_private(in_its_comment=True) and tally.withholds(Skip.PRIVATE, len(cells)):
            cells = []
        for cell in cells + notes:
            if found := JIRA_COMMENT.match(cell):
                author, written = person(self._name_of(found["author"])), plain_date(found["date"])
                yield Post(body=cell[found.end() :], author=author, created_at=written)
            elif not cell.isdecimal() and cell.lower() not in NOTHING:
                yield self._comment(text_of(cell))

    def as_comment(self, thread: Thread) -> Thread:
        """In a table of comments, "Author" and "Comment author" mean the same."""
        post = self._comment(None)
        return replace(
            thread,
            author=post.author or thread.author,
            created_at=post.created_at or thread.created_at,
            reactions=post.reactions or thread.reactions,
        )

    def _comment(self, body: str | None) -> Post:
        return Post(
            body=body,
            author=person(self.fact(Field.COMMENT_AUTHOR)),
            created_at=self._date(Field.COMMENT_DATE),
            reactions=count_in(self.fact(Field.COMMENT_VOTES)),
        )

    def _url(self) -> str | None:
        return next((cell for cell in self.all(Field.URL) if cell.startswith(("http://", "https://"))), None)

    def _texts(self) -> list[str]:
        texts = self.all(Field.BODY) + self.all(Field.STEPS)
        is_survey = len(self.layout.columns.get(Field.BODY, ())) > 1
        return [t for t in dict.fromkeys(texts) if t not in _GONE and not (is_survey and t[:9].lower() in NOTHING)]

    def _date(self, field: Field) -> str | None:
        date = plain_date(written) if (written := self.fact(field)) else None
        is_utc = date and "UTC" in self.layout.header[self.layout.columns[field][0]]  # as GitLab says it
        return f"{date}Z" if date and is_utc and _LOCAL_TIME.fullmatch(date) else date

    def votes(self) -> int | None:
        votes = self.fact(Field.VOTES)
        if (count := count_in(votes)) is None and votes:
            lists_people = folded(self.layout.header[self.layout.columns[Field.VOTES][0]]) in ("voters", "supporters")
            return len(_labels_in(votes)) if lists_people else None
        return count

    def _milestone(self) -> str | None:
        for index in self.layout.columns.get(Field.MILESTONE, []):
            cell = "".join(self._cells[index : index + 1])
            # In Azure DevOps, the root of the iterations is the backlog.
            if cell.lower() not in NOTHING and ("\\" in cell or "iteration" not in self.layout.header[index].lower()):
                return cell
        return None

    def _state(self) -> State:
        status, closed = self.fact(Field.STATUS), (self.fact(Field.CLOSED) or "").lower()
        resolution = self.fact(Field.RESOLUTION)
        is_closed = means_closed(self.fact(Field.STATUS_CATEGORY))
        if is_closed is None:
            is_closed = means_closed(status)
        if is_closed is None and Field.CLOSED in self.layout.columns:
            is_closed = closed in YES or bool(readings(closed) or means_closed(resolution))
        if is_closed is None and not self.layout.is_jira and not means_closed(resolution):
            resolution = None  # in Jira any resolution closes; a team's own sheet says "Pending" there
        return state_of(status, resolution, is_closed=is_closed)

    def _names(self, *fields: Field) -> tuple[str, ...] | None:
        if self.layout.columns.keys().isdisjoint(fields):
            return None
        found = [[cell] if field is Field.TYPE else _labels_in(cell) for field in fields for cell in self.all(field)]
        return names([name for each in found for name in each if name.lower() not in NOTHING])

    def _name_of(self, account: str) -> str | None:
        """Jira Cloud names a comment's author by an id. The reporter's stands right after the reporter's name."""
        for index in self.layout.columns.get(Field.AUTHOR, []):
            if account and index + 1 < len(self._cells) and self._cells[index + 1] == account:
                return self._cells[index] or account
        return account or None


def marks_as_private(field: Field, cell: str) -> bool:
    if (word := cell.lower()) in NOTHING or word == "public":
        return False
    if field is Field.PRIVATE:
        return word not in NO
    return is_secret(cell) if field is Field.ACCESS else says_private(cell) or word in NO


def text_of(cell: str) -> str:
    return to_markdown(cell) if _HTML.fullmatch(cell) else cell


def _labels_in(cell: str) -> list[str]:
    if cell.startswith("[{"):  # an API's objects, as a data frame writes them
        return [name for _, name in _LABEL_NAME.findall(cell)]
    return [label.strip("[]'\" ") for label in re.split(r"[,;\n]", cell)]
