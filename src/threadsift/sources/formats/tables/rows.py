"""Translates one row of a table."""

import re
from collections.abc import Collection, Iterator

from threadsift.core.labels import Markup
from threadsift.core.threads import Post, Thread
from threadsift.sources.formats.tables.columns import JIRA_COMMENT, JIRA_KEY, Cells, Layout
from threadsift.sources.formats.tables.names import Field
from threadsift.sources.parsing.dates import iso_date, readings
from threadsift.sources.parsing.fields import issue_address, names, stable_id
from threadsift.sources.parsing.html_text import to_markdown
from threadsift.sources.parsing.states import State, means_closed, state_of
from threadsift.sources.reading import DateOrder, Skip, Tally

_HTML = re.compile(r"<(?:div|p|span|ul|ol|h[1-6]|b|strong|table|img|br)\b[^<>]*>.*>\s*", re.DOTALL | re.IGNORECASE)
_NOTHING = {"", "nan", "null", "n/a", "#n/a", "na", "none", "nat", "-", "--", "---"}
_LOCAL_TIME = re.compile(r"[\d-]{10}T[\d:]{8}")
_LABEL_NAME = re.compile(r"""['"]name['"]: ?(['"])(.{1,200}?)\1[,}]""")
_YES = {"yes", "y", "true", "x", "1"}
_FOOTER = re.compile(r"Generated at .* using Jira|(?:grand )?totals?\W*$", re.IGNORECASE)


class Row:
    def __init__(self, cells: Cells, layout: Layout) -> None:
        self._cells, self._layout = cells, layout

    def all(self, field: Field) -> list[str]:
        indexes = self._layout.columns.get(field)
        return (
            [cell for index in indexes if index < len(self._cells) and (cell := self._cells[index])] if indexes else []
        )

    def fact(self, field: Field) -> str | None:
        return next((cell for cell in self.all(field) if cell.lower() not in _NOTHING), None)

    def dates(self) -> Iterator[str]:
        yield from filter(None, map(self.fact, (Field.CREATED, Field.UPDATED, Field.CLOSED)))
        yield from (found["date"] for cell in self.all(Field.COMMENT) if (found := JIRA_COMMENT.match(cell)))

    def thread(self, tally: Tally, orders: Collection[DateOrder]) -> Thread | None:
        title = next(iter(self.all(Field.TITLE)), None)
        texts = self.all(Field.BODY)[:1] + self.all(Field.STEPS)
        identifier = self.fact(Field.KEY) or self.fact(Field.ID)
        is_footer = sum(map(bool, self._cells)) <= 2 and _FOOTER.match(next(filter(None, self._cells), "")[:300])
        if is_footer or not (title or texts or re.search(r"\d", identifier or "")):
            tally.skip(Skip.NO_TEXT)
            return None
        url = next((cell for cell in self.all(Field.URL) if cell.startswith(("http://", "https://"))), None)
        address = issue_address(url)
        if address and address["kind"] in ("pull", "pulls", "merge_requests"):
            tally.skip(Skip.PULL_REQUEST)
            return None
        tally.skipped[Skip.STORE_REPLY] += len(self.all(Field.REPLY)) if self._reviews_an_app() else 0
        tally.skipped[Skip.PRIVATE] += len(self.all(Field.PRIVATE_NOTE))
        markup = next((each for each in Markup if each == self.fact(Field.MARKUP)), self._layout.markup)
        if any(map(_HTML.fullmatch, texts)) and markup is not Markup.JIRA and not self.fact(Field.MARKUP):
            texts, markup = [to_markdown(text) if _HTML.fullmatch(text) else text for text in texts], Markup.MARKDOWN
        body = "\n\n".join(texts) or None
        author = self.fact(Field.AUTHOR)
        created, updated, closed = (self._date(field, orders) for field in (Field.CREATED, Field.UPDATED, Field.CLOSED))
        identifier = re.sub(r"^#|(?<=\d)\.0$", "", identifier or "") or (address["number"] if address else None)
        project = self.fact(Field.PROJECT) or (address["project"] if address else None)
        if self._layout.is_jira and identifier and JIRA_KEY.fullmatch(identifier):
            project = identifier.rpartition("-")[0]
        return Thread(
            id=identifier or stable_id(title, body, author, created, project),
            title=title,
            body=body,
            markup=markup,
            author=author,
            created_at=created,
            url=url,
            reactions=_count(self.fact(Field.VOTES)),
            project=project,
            **self._state(),
            updated_at=updated,
            closed_at=closed if closed and readings(closed) else None,
            labels=self._labels(),
            comments=tuple(self._comments(orders)),
        )

    def _reviews_an_app(self) -> bool:
        return Field.RATING in self._layout.columns

    def _date(self, field: Field, orders: Collection[DateOrder]) -> str | None:
        date = iso_date(self.fact(field) or "", orders)
        is_utc = date and "UTC" in self._layout.header[self._layout.columns[field][0]]  # as GitLab says it
        return f"{date}Z" if date and is_utc and _LOCAL_TIME.fullmatch(date) else date

    def _state(self) -> State:
        status, closed = self.fact(Field.STATUS), (self.fact(Field.CLOSED) or "").lower()
        is_closed = means_closed(self.fact(Field.STATUS_CATEGORY))
        if is_closed is None:
            is_closed = means_closed(status)
        if is_closed is None and Field.CLOSED in self._layout.columns:
            is_closed = closed in _YES or bool(readings(closed))
        return state_of(status, self.fact(Field.RESOLUTION), is_closed=is_closed)

    def _labels(self) -> tuple[str, ...] | None:
        if Field.TYPE not in self._layout.columns and Field.LABELS not in self._layout.columns:
            return None
        labels = [label for cell in self.all(Field.LABELS) for label in _labels_in(cell)]
        return names([label for label in self.all(Field.TYPE) + labels if label.lower() not in _NOTHING])

    def _comments(self, orders: Collection[DateOrder]) -> Iterator[Post]:
        for cell in self.all(Field.COMMENT) + ([] if self._reviews_an_app() else self.all(Field.REPLY)):
            if found := JIRA_COMMENT.match(cell):
                written = iso_date(found["date"], orders)
                yield Post(body=cell[found.end() :], author=self._name_of(found["author"]), created_at=written)
            elif not cell.isdecimal() and cell.lower() not in _NOTHING and cell != "[]":
                yield Post(body=to_markdown(cell) if _HTML.fullmatch(cell) else cell)

    def _name_of(self, account: str) -> str | None:
        """Jira Cloud names a comment's author by an id. The reporter's stands right after the reporter's name."""
        for index in self._layout.columns.get(Field.AUTHOR, []):
            if account and index + 1 < len(self._cells) and self._cells[index + 1] == account:
                return self._cells[index] or account
        return account or None


def _labels_in(cell: str) -> list[str]:
    if cell.startswith("[{"):  # an API's objects, as a data frame writes them
        return [name for _, name in _LABEL_NAME.findall(cell)]
    return [label.strip("[]'\" ") for label in re.split(r"[,;\n]", cell)]


def _count(cell: str | None) -> int | None:
    """A whole number, as spreadsheets write them: 1200, 1,200, 1200.0 or 1.2E+03."""
    if cell and re.fullmatch(r"\d(?:\.\d+)?[eE]\+?0?\d", cell):
        return round(float(cell))
    found = re.fullmatch(r"\+?(\d{1,3}(?:[,.'’\s]\d{3}){1,5}|\d{1,15})(?:[.,]0{1,2})?", cell or "")
    return int(re.sub(r"\D", "", found[1])) if found else None
