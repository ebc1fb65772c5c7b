"""A quote in the terminal, under its section's name."""

from rich.console import Console
from rich.text import Text

from threadsift.digest import Entry, Quote
from threadsift.reports import terminal, wording

_COLOURS = {
    "Ask": "green",
    "Why": "yellow",
    **dict.fromkeys(["Problem", "Expected", "Reproduce", "Finding"], "red"),
    **dict.fromkeys(["Workaround", "Proposal"], "cyan"),
    **dict.fromkeys(["Status", "Offer"], "magenta"),
    **dict.fromkeys(["Today", "Example"], "blue"),
}
NARROW, WIDE = len("Related"), len("Workaround")


class Rows:
    """Rows of text beside a column of names."""

    def __init__(self, console: Console, name_width: int, *, with_links: bool) -> None:
        self._console, self._name_width, self._with_links = console, name_width, with_links
        self._indent = " " * (name_width + 4)

    def text(self, name: str, text: str, url: str | None = None) -> None:
        terminal.hanging(self._console, Text(f"  {name:{self._name_width}}  ", _COLOURS.get(name, "dim")), text)
        if url and self._with_links:
            terminal.link(self._console, url, self._indent)

    def quote(self, name: str, quote: Quote, home: Entry) -> None:
        """One that is not from the opening post of `home` says where it is from."""
        source = wording.source_note(quote, home)
        self.text(name, f"{quote.text} ({source})" if source else quote.text)
        self.sequel(quote)
        if source and self._with_links and quote.url and quote.url != home.thread.url:
            terminal.link(self._console, quote.url, self._indent)

    def sequel(self, quote: Quote) -> None:
        for item in quote.items:
            terminal.hanging(self._console, Text(f"{self._indent}- "), item.text)
        if quote.code:
            terminal.code(self._console, quote.code.text, self._indent)
        if quote.is_cut:
            self._console.print(Text(f"{self._indent}...", "dim"))
