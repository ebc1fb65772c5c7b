"""One text or Markdown file, read as one thread."""

import re
from collections.abc import Iterator

from threadsift.core.errors import SourceError
from threadsift.core.labels import Markup
from threadsift.core.limits import LARGEST_RECORD_CHARACTERS
from threadsift.core.threads import Thread
from threadsift.sources.parsing.decoding import Text
from threadsift.sources.reading import Origin, Standing
from threadsift.text.templates import is_section_name

_TITLE = re.compile(r"\s*+(?:# ++(?P<hashed>.++)|(?P<underlined>.++)\n={3,}+ *+$)\n*+", re.MULTILINE)


def read_document(text: Text, origin: Origin) -> Iterator[Thread]:
    chunks, length = [], 0
    for chunk in text.chunks:
        chunks.append(chunk)
        if (length := length + len(chunk)) > LARGEST_RECORD_CHARACTERS:
            raise SourceError(
                f"{origin.name} is far over the limit of 10 MB for a post. Cut out its logs, or split it."
            )
    title, body = None, "".join(chunks)
    if not body.strip():
        return
    if (heading := _TITLE.match(body)) and not is_section_name(words := heading["hashed"] or heading["underlined"]):
        title, body = words.strip(), body[heading.end() :]
    markup = Markup.PLAIN if origin.suffix in (".txt", ".text") else Markup.MARKDOWN
    origin.standing.append(Standing.GUESSED)
    yield Thread(id=origin.short_name, title=title, body=body, markup=markup)
