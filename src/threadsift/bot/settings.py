"""The bot's settings, and the TOML file that they are read from."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path
from typing import TYPE_CHECKING, Any

from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import Kind
from threadsift.core.marks import Marks
from threadsift.marking.file import decisions_path, read_marks

if TYPE_CHECKING:
    from threadsift.model.analyzer import Analyzer

USUAL_LABELS = {Kind.FEATURE: ("enhancement",), Kind.BUG: ("bug",), Kind.QUESTION: ("question",)}

_REPOSITORY = re.compile(r"(?:(?:https://)?github\.com/)?([\w-]+/(?!\.+/?$)[\w.-]+?)(?:\.git|/issues)?/?", re.ASCII)
_TABLES: dict[str, list[str]] = {"labels": list(Kind), "thresholds": list(Kind), "alerts": ["min_demand"]}
_KEYS = [
    *("repositories", "maintainers", "comment", "sweep_minutes", "write_pause"),
    *(f"{table}.{key}" for table, keys in _TABLES.items() for key in keys),
]


@dataclass(frozen=True, kw_only=True)
class Settings:
    repositories: tuple[str, ...] = ()
    maintainers: tuple[str, ...] = ()
    labels: Mapping[Kind, tuple[str, ...]] = field(default_factory=USUAL_LABELS.copy)  # the first of each is added
    thresholds: Mapping[Kind, float] = field(default_factory=dict)  # a kind that has none is never added
    comment: bool = False
    min_demand: int | None = None
    sweep_minutes: float = 15
    write_pause: float = 1
    decisions: Path | None = None

    def marks(self) -> Marks:
        """Read at each use, so that a server obeys a new decision at once."""
        return read_marks(decisions_path(self.decisions))


def repository_name(text: str) -> str | None:
    found = _REPOSITORY.fullmatch(text.strip())
    return found[1] if found else None


def read_settings(path: Path | None, model: "Analyzer", decisions: Path | None = None) -> Settings:
    given = _Values(path)
    if decisions and not decisions.is_file():
        raise ThreadsiftError(f"{decisions}: no such file of decisions. Check the path.")
    labels = USUAL_LABELS | {
        kind: names for kind in Kind if (names := given.names(f"labels.{kind}", may_be_empty=False))
    }
    thresholds = _thresholds(given, model)
    if unnamed := thresholds.keys() - labels.keys():
        kind = unnamed.pop()
        raise given.error(f"thresholds.{kind} is set, but that kind has no label. Set labels.{kind}.")
    kinds: dict[str, Kind] = {}
    for kind, name in ((kind, name) for kind, names in labels.items() for name in names):
        if (first := kinds.setdefault(name.casefold(), kind)) != kind:
            raise given.error(f'labels.{first} and labels.{kind} both have "{name}". Give each kind its own labels.')
    repositories: list[str] = []
    for written in given.names("repositories"):
        if not (repository := repository_name(written)):
            raise given.error(f"entry {len(repositories) + 1} of repositories is not in the form owner/repo.")
        repositories.append(repository.lower())
    demand, pause = given.number("alerts.min_demand", 1, 10**6, whole=True), given.number("write_pause", 0, 60)
    return Settings(
        repositories=tuple(dict.fromkeys(repositories)),
        maintainers=given.names("maintainers"),
        labels=labels,
        thresholds=thresholds,
        comment=given.flag("comment"),
        min_demand=int(demand) if demand else None,
        sweep_minutes=given.number("sweep_minutes", 0.01, 1440) or Settings.sweep_minutes,
        write_pause=Settings.write_pause if pause is None else pause,
        decisions=decisions,
    )


def _thresholds(given: "_Values", model: "Analyzer") -> dict[Kind, float]:
    thresholds = {kind: score for kind in Kind if (score := given.number(f"thresholds.{kind}", 0.25, 1))}
    for kind in Kind.FEATURE, *thresholds:
        if kind not in model.labels["kind"]:
            raise ThreadsiftError(
                f"This model has not learned the kind {kind}. Train it on that, or leave out --model."
            )
    if Kind.FEATURE not in thresholds:
        # Training writes 1 where no score was precise enough, and the bot would then label next to nothing.
        if not 0 < (own := model.thresholds.get("confident_request", 0)) < 1:
            raise ThreadsiftError(
                "This model has no score above which it is known to be right about requests. "
                "Train it on more of them, or set thresholds.feature in the settings."
            )
        thresholds[Kind.FEATURE] = own
    return thresholds


class _Values:
    """A file's values by their dotted keys, all of which are known ones."""

    def __init__(self, path: Path | None) -> None:
        self._path = path
        self._values: dict[str, Any] = {}
        for key, value in (self._parsed(path) if path else {}).items():
            if key not in _TABLES:
                self._values[key] = value
            elif isinstance(value, dict):
                self._values |= {f"{key}.{inner}": each for inner, each in value.items()}
            else:
                raise self.error(f"{key} must be a table. Write [{key}] on a line, and its keys below that.")
        for key in self._values:
            if key not in _KEYS:
                raise self.error(f"{key} is not a setting. {_advice(key, _KEYS)}")

    def error(self, message: str) -> ThreadsiftError:
        return ThreadsiftError(f"{self._path}: {message}")

    def names(self, key: str, *, may_be_empty: bool = True) -> tuple[str, ...]:
        value = self._values.get(key, [])
        names = value if isinstance(value, list) else [value]
        is_emptied = key in self._values and not names and not may_be_empty
        if is_emptied or not all(isinstance(name, str) and name.strip() for name in names):
            raise self.error(f"{key} must be a name in quotes, or a list of them.")
        return tuple(name.strip() for name in names)

    def number(self, key: str, least: float, most: float, *, whole: bool = False) -> float | None:
        if (value := self._values.get(key)) is None:
            return None
        if type(value) not in ((int,) if whole else (int, float)) or not least <= value <= most:
            raise self.error(f"{key} must be a {'whole ' * whole}number from {least} to {most:,}, without quotes.")
        return float(value)

    def flag(self, key: str) -> bool:
        if not isinstance(value := self._values.get(key, False), bool):
            raise self.error(f"{key} must be true or false, without quotes.")
        return value

    def _parsed(self, path: Path) -> dict[str, Any]:
        try:
            return tomllib.loads(path.read_text(encoding="utf-8-sig"))
        except OSError as error:
            raise self.error(f"cannot be read ({error.strerror}). Check the path.") from None
        except UnicodeError:
            raise self.error("is not in UTF-8, which TOML requires. Save it in that encoding.") from None
        except (ValueError, RecursionError) as error:
            raise self.error(f"is not valid TOML: {error}.") from None


def _advice(key: str, known: Collection[str]) -> str:
    table, _, name = key.rpartition(".")
    if table and name in known:
        return f"Move {name} above the first [table]."
    if close := [each for each in known if each.endswith(f".{key}")] or get_close_matches(key.lower(), known, 1, 0.8):
        return f"Did you mean {' or '.join(close)}?"
    return f"The settings are: {', '.join(each for each in known if each.startswith(table))}."
