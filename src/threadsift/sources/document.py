"""One text or Markdown file, read as one thread."""

import io
import re
from collections.abc import Iterator

import charset_normalizer

from threadsift.errors import SourceError
from threadsift.labels import Markup
from threadsift.limits import LARGEST_POST_BYTES
from threadsift.text.templates import is_section_name
from threadsift.threads import Thread

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_LARGEST_FILE_BYTES = 4 * LARGEST_POST_BYTES  # room for any encoding of the largest post
_TITLE = re.compile(r"\s*+(?:# ++(?P<hashed>.++)|(?P<underlined>.++)\n={3,}+ *+$)\n*+", re.MULTILINE)


def read_document(stream: io.BufferedIOBase, name: str, identifier: str, *, is_plain: bool) -> Iterator[Thread]:
    content = stream.read(_LARGEST_FILE_BYTES + 1)
    if len(content) > _LARGEST_FILE_BYTES:
        raise SourceError(f"{name} is far over the limit of 10 MB for one post. Cut out its logs, or split it.")
    decoded = charset_normalizer.from_bytes(content, cp_isolation=_ENCODINGS, threshold=10).best()
    if decoded is None or "\x00\x00" in str(decoded)[:1000]:
        raise SourceError(f"{name} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    text = re.sub(r"\r\n?", "\n", str(decoded))
    if not text.strip():
        return
    title = None
    if (heading := _TITLE.match(text)) and not is_section_name(words := heading["hashed"] or heading["underlined"]):
        title, text = words.strip(), text[heading.end() :]
    yield Thread(id=identifier, title=title, body=text, markup=Markup.PLAIN if is_plain else Markup.MARKDOWN)
