"""Works out which of a table's columns holds what, from their names and their values."""

import re
from collections.abc import Sequence

from threadsift.sources.formats.tables.jira_columns import Columns, assign, find_jira_columns
from threadsift.sources.formats.tables.layout import Layout, listed
from threadsift.sources.formats.tables.names import (
    ASKS,
    LOOSE,
    Field,
    is_question,
    is_secret,
    meaning_of,
    names_a_thread,
)
from threadsift.sources.formats.tables.values import (
    NO,
    NOTHING,
    YES,
    Cells,
    are_dates,
    are_numbers,
    are_typed,
    count_in,
    mean_words,
)
from threadsift.sources.parsing.states import means_closed
from threadsift.sources.reading import NotAnExportError, Origin, Standing
from threadsift.sources.spelling import folded

_PROSE = 5  # words, on average
_MAY_BE_TITLES = *ASKS, "featurerequest", "question", "problem"
_PARENTS = "linkid", "parentid", "parent"  # Reddit's link is the post, and its parent may be a comment
_OF_COMMENTS = re.compile(r"[ck]omm?ent|repl(?:y|ies)|notes\b", re.IGNORECASE)
_SIGNS_OF_POSTS = {Field.AUTHOR, Field.CREATED, Field.VOTES, Field.RATING, Field.COMMENT}
_LEFT_OVER = Field.NAME, Field.TEXT, Field.SUMMARY, Field.SCORE, Field.OTHER


def layout_of(header: Cells, sample: Sequence[Cells], origin: Origin, *, has_comments: bool = False) -> Layout:
    """`sample` is the first rows. `has_comments` is for records that hold a list of them."""
    table = _Table(header, sample)
    columns, values = table.columns, table.values
    is_jira = find_jira_columns(columns, values)
    asked = _asked(header, origin)
    for field, indexes in asked.items():
        assign(columns, field, indexes)
    if Field.ID in asked:
        columns.pop(Field.KEY, None)
    table.take(Field.TITLE, Field.SUMMARY)
    parent = table.parent(origin)
    table.settle_score(has_comments or bool(parent) or Field.COMMENT_COUNT in columns)
    if Field.TITLE not in columns and Field.TITLE not in asked:
        table.take_headlines()
    if Field.BODY not in asked:
        table.choose_body(is_told=Field.TITLE in asked, is_jira=is_jira)
    table.settle_name(may_be_title=Field.TITLE not in asked)
    if not (Field.TITLE in columns or Field.BODY in columns):
        raise NotAnExportError(
            f"{origin.name}: no column or key is plainly the text. It has: {listed(header)}. "
            "Name one or both, as in: --column title=NAME --column body=NAME"
        )
    shared = [] if parent else table.shared_id(is_told=Field.ID in asked)
    if parent or shared:
        columns.pop(Field.KEY, None)
        assign(columns, Field.ID, parent or shared)
    if Field.CREATED not in columns and len(dated := [i for i in table.free() if are_dates(values[i])]) == 1:
        columns[Field.CREATED] = dated if not header[dated[0]].strip("Column 0123456789") else []
    kept = {field: found for field, found in columns.items() if found and field not in _LEFT_OVER}
    used = {index for found in kept.values() for index in found}
    unused = sorted((i for i, cells in enumerate(values) if cells and i not in used), key=lambda i: -table.words[i])
    origin.standing.append(Standing.SURE if asked or has_comments else table.standing())
    return Layout(header, kept, [header[index] for index in unused], is_jira, bool(parent), bool(shared))


class _Table:
    def __init__(self, header: Cells, sample: Sequence[Cells]) -> None:
        self.header, self.sample = header, sample
        self.values = [
            [row[index] for row in sample if index < len(row) and row[index][:9].lower() not in NOTHING]
            for index in range(len(header))
        ]
        self.words = list(map(mean_words, self.values))
        self.columns: Columns = {}
        self.ranks = {index: found for index, name in enumerate(header) if (found := meaning_of(name))}
        for index, (field, rank) in sorted(self.ranks.items(), key=lambda item: item[1][1]):
            if borne_out := self._borne_out(field, index, is_loose=rank >= LOOSE):
                self.columns.setdefault(borne_out, []).append(index)

    def _borne_out(self, field: Field, index: int, *, is_loose: bool) -> Field | None:
        """The field that a column's name and its values agree on."""
        cells, is_prose = self.values[index], self.words[index] >= _PROSE
        if field is Field.PRIVATE_NOTE and is_secret(self.header[index], alone=True) and self.words[index] < 3:
            return Field.PRIVATE  # though the first rows may show no mark
        if not cells:
            return None if is_loose else field
        match field:
            case Field.COMMENT | Field.REPLY if are_numbers(cells):
                return Field.COMMENT_COUNT
            case Field.TEXT | Field.BODY | Field.NAME if are_numbers(cells) and (is_loose or field is not Field.BODY):
                is_bare = self.header[index].isalpha() and names_a_thread(self.header[index])
                return Field.ID if field is Field.NAME or is_bare else None
            case Field.PRIVATE_NOTE if all(c.lower() in YES | NO or is_secret(c, alone=True) for c in cells):
                return Field.PRIVATE
            case Field.PRIVATE_NOTE if are_numbers(cells) or self._name(index).endswith(("id", "ref", "name")):
                return Field.OTHER  # such as an internal id
            case Field.ACCESS if is_prose:
                return None
            case Field.VOTES if 2 * sum(count_in(cell) is not None for cell in cells) < len(cells):
                return field if folded(self.header[index]) in ("voters", "supporters") else None
            case Field.CREATED | Field.UPDATED if is_prose or not any(re.search(r"\d", cell) for cell in cells):
                return None
            case Field.RESOLUTION if folded(self.header[index]) == "reason" and self.words[index] > 3:
                return None
            case Field.ID | Field.AUTHOR | Field.STATUS | Field.PROJECT | Field.PULL_REQUEST if is_prose:
                return Field.OTHER
            case Field.TYPE if is_prose:
                return None
        return field

    def free(self) -> list[int]:
        used = {index for found in self.columns.values() for index in found}
        return [index for index in range(len(self.header)) if index not in used]

    def take(self, field: Field, source: Field) -> None:
        if field not in self.columns and source in self.columns:
            self.columns[field] = self.columns.pop(source)

    def settle_score(self, is_discussed: bool) -> None:
        """A forum's score is its votes, and a review's is its stars. A review has no state either."""
        scores = [count_in(cell) or 0 for index in self.columns.get(Field.SCORE, []) for cell in self.values[index]]
        states = self.columns.get(Field.STATUS, [])
        known = [index for index in states if any(means_closed(cell) is not None for cell in self.values[index])]
        states.sort(key=lambda index: index not in known)  # UserVoice's "State" only says that it is published
        is_voted = is_discussed or (Field.TITLE in self.columns and (known or max(scores, default=0) > 10))
        self.take(Field.VOTES if is_voted else Field.RATING, Field.SCORE)
        if Field.RATING in self.columns and not known:
            self.columns.pop(Field.STATUS, None)

    def parent(self, origin: Origin) -> list[int]:
        """In a table of comments, the column that names their threads."""
        ids = self.columns.get(Field.KEY, []) + self.columns.get(Field.ID, [])
        parents = [index for index in ids if names_a_thread(self.header[index])]
        if Field.TITLE in self.columns or origin.run.streams:
            return []
        is_named_so = _OF_COMMENTS.search(origin.name.rpartition("/")[2])
        has_only_comments = Field.COMMENT in self.columns and Field.BODY not in self.columns
        if is_named_so or has_only_comments:
            parents += [i for name in _PARENTS for i in range(len(self.header)) if self._name(i) == name]
        if parents and (is_named_so or has_only_comments or Field.COMMENT_ID in self.columns or ids[1:]):
            return parents[:1]
        return ids if len(ids) == 1 and is_named_so and has_only_comments and "note" not in is_named_so[0] else []

    def shared_id(self, *, is_told: bool) -> list[int]:
        """Where each post has a row, the id that a thread's rows share. Their texts differ, but not their titles."""
        columns = self.columns

        def differ(rows: list[Cells], *fields: Field) -> bool:
            firsts = (index for field in fields for index in columns.get(field, [])[:1])
            return any(len({_cell(row, index).removeprefix("Re: ") for row in rows} - {""}) > 1 for index in firsts)

        for index in columns.get(Field.KEY, []) + columns.get(Field.ID, []):
            rows_of: dict[str, list[Cells]] = {}
            for row in self.sample:
                rows_of.setdefault(_cell(row, index), []).append(row)
            shared = [rows for name, rows in rows_of.items() if name.lower() not in NOTHING and rows[1:]]
            if (
                (is_told or Field.TITLE in columns or names_a_thread(self.header[index]))
                and any(differ(rows, Field.BODY) and differ(rows, Field.AUTHOR, Field.CREATED) for rows in shared)
                and not any(differ(rows, Field.TITLE, Field.PROJECT) for rows in shared)
            ):
                return [index]
        return []

    def take_headlines(self) -> None:
        """A column such as "Idea" holds titles if its cells are a few words with no full stop."""
        for index in self.columns.get(Field.TEXT, [])[: len(self.header) - 1]:
            are_short = 0 < self.words[index] < 7 and not any(cell.endswith(".") for cell in self.values[index])
            if are_short and self._name(index) in _MAY_BE_TITLES:
                return assign(self.columns, Field.TITLE, [index])
        return None

    def choose_body(self, *, is_told: bool, is_jira: bool) -> None:
        """A description; or else all that people typed, so that a survey is read whole."""
        columns, words = self.columns, self.words
        named, texts = columns.get(Field.BODY, []), columns.get(Field.TEXT, [])
        filled = [index for index in named if self.values[index]]
        free = [] if is_told or (is_jira and Field.TITLE in columns and named) else self.free()
        asks = [index for index in free + texts if is_question(self.header[index]) and are_typed(self.values[index])]
        typed = [index for index in texts if words[index] >= 3]
        prose = [index for index in free if words[index] >= _PROSE]
        notes = [index for index in prose if self._name(index).endswith(("note", "notes"))]  # the team's own
        prose = [index for index in prose if index not in notes] or ([] if asks else notes)
        remarks = [] if is_jira and Field.TITLE in columns else columns.get(Field.COMMENT, [])
        if is_jira and any(self.ranks.get(index, [None])[0] is Field.SUMMARY for index in columns.get(Field.TITLE, [])):
            prose = asks = []  # its description would have had a name that we know
        if filled and (self.ranks[filled[0]][1] < LOOSE or not typed):
            body = sorted(filled[:1] + asks)
        elif asks:
            is_survey = any("?" in self.header[index] for index in asks)
            body = sorted({*asks, *typed, *prose, *(i for i in remarks if is_survey and "note" not in self._name(i))})
        else:
            sure = [index for index in typed if self.ranks[index][1] < LOOSE]
            short = [index for index in texts if self.values[index] and Field.TITLE not in columns]
            wordy = [index for index in free if words[index] > 2.5 and Field.TITLE not in columns]
            body = sorted(sure or typed or columns.get(Field.SUMMARY) or prose) or short[:1] or named[:1] or texts[:1]
            if len(remarks) == 1 and not any(self.values[index] for index in body):
                body = wordy if wordy and words[wordy[0]] > words[remarks[0]] else body or remarks
            if not body and Field.TITLE not in columns:
                asked = [index for index in free if is_question(self.header[index]) and words[index]]
                lone = [index for index in columns.get(Field.REPLY, []) + free * (len(words) == 1) if words[index]]
                lone = [index for index in lone if not are_numbers(self.values[index])]
                body = wordy or lone or asked[-1:]
        longest_title = _PROSE if body[2:] else 10  # three texts are more likely a survey's answers
        if body[1:] and Field.TITLE not in columns and not asks and words[body[0]] < min(longest_title, words[body[1]]):
            assign(columns, Field.TITLE, [body.pop(0)])
        assign(columns, Field.BODY, body)

    def settle_name(self, *, may_be_title: bool) -> None:
        """ "Name" is a title or a person. "Idea" beside a description, or a short column with no name, is a title."""
        columns = self.columns
        names = columns.get(Field.NAME, [])
        people = [index for index in names if "name" in self._name(index) or self._name(index).startswith("no")]
        others = [index for index in columns.get(Field.TEXT, []) if self._name(index).endswith(_MAY_BE_TITLES)]
        unknown = [index for index in self.free() if self._may_hold_titles(index)]
        # Things have descriptions, and people have addresses.
        texts = [self._name(index) for index in columns.get(Field.BODY, [])]
        has_addresses = any("mail" in folded(name) for name in self.header)
        is_described = Field.AUTHOR in columns or (any("desc" in name for name in texts) and not has_addresses)
        if may_be_title and Field.TITLE not in columns:
            for index in sorted(names + others + unknown):
                is_plain = index in others or (index in names and (index not in people or is_described))
                if (is_plain and Field.BODY in columns and Field.RATING not in columns) or self._reads_as_titles(index):
                    assign(columns, Field.TITLE, [index])
                    break
        if Field.AUTHOR not in columns and (writers := [i for i in people if i in columns.get(Field.NAME, [])]):
            columns[Field.AUTHOR] = writers

    def _may_hold_titles(self, index: int) -> bool:
        """A column with no name, or else one of phrases that are all different, right before the text."""
        cells, name = self.values[index], self.header[index]
        are_phrases = len(set(cells)) == len(cells) > 1 and self.words[index] >= 2 and not is_question(name)
        is_before_the_text = self.columns.get(Field.BODY) == [index + 1] and Field.RATING not in self.columns
        return not name.strip("Column 0123456789") or (are_phrases and is_before_the_text)

    def _reads_as_titles(self, index: int) -> bool:
        """A title has words in lower case, or words that its text repeats. A person's name has neither."""
        bodies, rows = self.columns.get(Field.BODY, []), [row for row in self.sample if row[index : index + 1] != [""]]
        if not bodies:
            has_posts = not {Field.STATUS, Field.VOTES}.isdisjoint(self.columns)
            return self.words[index] > 2.5 or (has_posts and bool(self.words[index]))
        hits = 0
        for row in rows:
            words = _cell(row, index)[:200].split()
            text = " ".join(row[body][:2000] for body in bodies if body < len(row)).lower()
            is_repeated = any(len(word) > 3 and word.lower()[:5] in text for word in words)
            is_a_phrase = len(words) > 4 or (len(words) > 1 and not words[0].islower() and words[-1].islower())
            hits += is_repeated or is_a_phrase
        return bool(self.words[index]) and hits >= 0.4 * len(rows)

    def standing(self) -> Standing:
        """A lookup table has a description and little else, and a page of instructions has no header."""
        titles, bodies = self.columns.get(Field.TITLE, []), self.columns.get(Field.BODY, [])
        is_titled = any(self.words[index] > 1.5 or self.ranks.get(index, [0])[0] is Field.TITLE for index in titles)
        is_voiced = any("?" in self.header[i] or self.ranks.get(i, [0])[0] is Field.TEXT for i in bodies)
        if is_titled or is_voiced or not _SIGNS_OF_POSTS.isdisjoint(self.columns):
            return Standing.SURE
        return Standing.THIN if any(index in self.ranks for index in bodies) else Standing.GUESSED

    def _name(self, index: int) -> str:
        return folded(self.header[index])


def _cell(row: Cells, index: int) -> str:
    return row[index] if index < len(row) else ""


def _asked(header: Cells, origin: Origin) -> Columns:
    asked: Columns = {}
    for word, names in origin.run.hints.named_columns.items():
        found = [index for name in names if name and (index := _column_named(name, header, origin)) is not None]
        if found or not any(names):
            asked[Field.OTHER if word == "unused" else Field[word.upper()]] = found
    return asked


def _column_named(name: str, header: Cells, origin: Origin) -> int | None:
    for spelling in (str, folded):
        if spelling(name) in (spelled := list(map(spelling, header))):
            return spelled.index(spelling(name))
    if origin.run.is_one_file:
        raise NotAnExportError(f"{origin.name} has no column {name!r}. Its columns are: {listed(header)}.")
    origin.warn(f"it has no column {name!r}, so its columns were told by their names.")
    return None
