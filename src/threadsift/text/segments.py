"""Turns a post into its sentences and headings, each with exact offsets."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import groupby, islice, tee

from threadsift.core.labels import Markup
from threadsift.text import artifacts, inline, masks, templates
from threadsift.text.boundaries import STOP, sentence_ranges
from threadsift.text.lines import Form, Line, read_lines


@dataclass(frozen=True, slots=True)
class Segment:
    """A sentence, or a heading, which only gives context to the sentences under it."""

    start: int
    masked: str
    is_heading: bool = False
    in_list: bool = False
    leads_into_code: bool = False

    @property
    def end(self) -> int:
        return self.start + len(self.masked)

    @property
    def text(self) -> str:
        return masks.visible(self.masked)


_ENDS_MID_SENTENCE = re.compile(
    r"(?:,|\b(?:the|an?|of|to|in|for|and|or|with|that|is|are|be|by|from|as|if|when|but|which|my|I))$"
)
_OPENER = re.compile(r"(?:I|It|We|You|The|This|That|There|A|An|If|When|Please|But|So|Also|Is|Can|Thanks)\b")
_TEXT_FORMS = (Form.TEXT, Form.ITEM)
_LONGEST_RUN = 2000  # of lines held in memory to be judged together
_WRAP_WIDTH = range(60, 101)
_SHORTEST_WRAPPED_LINE = 30


def split_title(title: str) -> Iterator[Segment]:
    """A title is one sentence, whatever its punctuation, and knows no markup but backticks."""
    masked = inline.plain(masks.prepare(title).replace("\n", " "))
    for start, end in sentence_ranges(masks.substituted(STOP, lambda _: "x", masked)):
        if masks.visible(masked[start:end]):
            yield Segment(start, masked[start:end])


def split_post(source: str, markup: Markup) -> Iterator[Segment]:
    if markup == Markup.JIRA and source.startswith("{html}"):
        # Issues that were imported into Jira are HTML throughout. The tag is as long as the macro, so offsets hold.
        source, markup = source.replace("{html}", "<html>"), Markup.MARKDOWN
    held: Segment | None = None  # until it is known whether code follows
    is_alone = True
    lines = read_lines(source, markup)
    for paragraph in _paragraphs(lines if artifacts.is_one_written_line(source) else _judged(lines)):
        if paragraph.form is Form.CODE:
            if held and not held.leads_into_code:
                held = replace(held, leads_into_code=True)
            continue
        for segment in _segments(paragraph):
            if held:
                yield held
                is_alone = False
            held = segment
    if held:
        # A heading over nothing, such as "**+1**", is all that the writer has to say.
        is_statement = is_alone and not held.leads_into_code and not templates.is_section_name(held.text)
        yield replace(held, is_heading=False) if is_statement else held


def paragraphs_of(source: str, markup: Markup) -> Iterator[Line]:
    """Prose, list items however little they say, headings and code. A block of code is one, without its fences."""
    written, copy = tee(read_lines(source, markup))
    pairs = zip(written, _judged(copy), strict=True)
    return _paragraphs(line if line.form is Form.ITEM else judged for line, judged in pairs)


def _judged(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with pasted code and logs marked as code."""
    for is_text, group in groupby(lines, key=lambda line: line.form in _TEXT_FORMS):
        if is_text:
            while run := list(islice(group, _LONGEST_RUN)):
                for line, is_prose in zip(run, artifacts.judge(run), strict=True):
                    yield line if is_prose else replace(line, form=Form.CODE)
        else:
            yield from group


def _paragraphs(lines: Iterable[Line]) -> Iterator[Line]:
    """The lines, with those that were only wrapped joined into one."""
    wrapped: list[Line] = []
    for line in lines:
        if wrapped and not _continues(wrapped[-1], line):
            yield _joined(wrapped)
            wrapped = []
        if line.form is not Form.GAP:
            wrapped.append(line)
    if wrapped:
        yield _joined(wrapped)


def _continues(previous: Line, line: Line) -> bool:
    if line.form is not Form.TEXT or previous.form not in _TEXT_FORMS:
        return False
    before, after = masks.visible(previous.masked), masks.visible(line.masked)
    if before.endswith(":") or not after:
        return False
    if _ENDS_MID_SENTENCE.search(before[-8:]) and len(before) >= _SHORTEST_WRAPPED_LINE:
        return True
    if after[0].islower() and not after.startswith("http"):
        opens_a_sentence = after.startswith(("i ", "it ", "we ", "also ", "please "))
        return len(before) >= (_WRAP_WIDTH.start if opens_a_sentence else _SHORTEST_WRAPPED_LINE)
    # A writer who ends the next line's sentence with a stop would have ended this one too.
    is_punctuated = ". " in after or after.endswith(".")
    return len(before) in _WRAP_WIDTH and (not after[0].isupper() or (is_punctuated and not _OPENER.match(after)))


def _joined(lines: list[Line]) -> Line:
    if len(lines) == 1:
        return lines[0]
    pieces, end = [], lines[0].start
    for line in lines:
        pieces += [" " * (line.start - end), line.masked]
        end = line.end
    return replace(lines[0], masked="".join(pieces))


def _segments(paragraph: Line) -> Iterator[Segment]:
    if paragraph.form is Form.HEADING:
        yield Segment(paragraph.start, paragraph.masked, is_heading=True)
        return
    for start, end in sentence_ranges(paragraph.masked):
        segment = Segment(paragraph.start + start, paragraph.masked[start:end], in_list=paragraph.form is Form.ITEM)
        text = segment.text
        if text.strip(".,;:!?()[]*-_ ") and not templates.is_boilerplate(text):
            yield segment
