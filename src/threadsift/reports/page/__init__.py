"""The digest as one HTML file that needs nothing else. Its script draws it from data packed inside."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, StrictUndefined

from threadsift.digest import Digest
from threadsift.reports import wording
from threadsift.reports.formats import Report
from threadsift.reports.page import facets
from threadsift.reports.page.packing import packed
from threadsift.reports.untrusted import inert, shortened, web_url

_STYLES = ["base.css", "overview.css", "list.css", "reader.css", "print.css"]
_SCRIPTS = [
    *["elements.js", "scheme.js", "search.js", "periods.js", "data.js", "themes.js", "overview.js", "charts.js"],
    *["cards.js", "pairs.js", "reader.js", "view.js", "address.js", "printing.js", "main.js"],
]
_LONGEST_PLAIN_TEXT = 300


def render(digest: Digest) -> Report:
    data, texts, omissions = packed(digest)
    style, script = ("\n".join(map(_asset, names)) for names in (_STYLES, _SCRIPTS))
    caveats = list(wording.caveats(digest))[len(wording.sources(digest)) == 1 :]  # the heading names a lone source
    gaps = [caveat for caveat in caveats if caveat.endswith(digest.gaps)]
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    environment.filters |= {"plain": lambda text: shortened(inert(text), _LONGEST_PLAIN_TEXT), "web_url": web_url}
    page = environment.from_string(_asset("page.html")).render(
        digest=digest,
        wording=wording,
        gaps=list(map(inert, gaps)),
        notes=[inert(note) for note in (*caveats, omissions) if note and note not in gaps],
        policy=_policy(style, script),
        style=style,
        script=script,
        data=data,
        texts=texts,
        facets=facets.NAMES,
    )
    return Report(page + "\n", omissions)


def _asset(name: str) -> str:
    return (files(__name__) / "assets" / name).read_text(encoding="utf-8")


def _policy(style: str, script: str) -> str:
    """Only our own style and script run, nothing is fetched, and no string can become markup."""
    return (
        f"default-src 'none'; style-src {_hash(style)}; script-src {_hash(script)}; img-src data:; "
        "base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )


def _hash(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
