"""The bot's settings, and the TOML file that they are read from."""

import re
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import msgspec
from msgspec import Meta, Struct

from threadsift.core.errors import ThreadsiftError
from threadsift.core.labels import Kind
from threadsift.core.marks import Marks
from threadsift.core.tracker_labels import KindMap, spelling
from threadsift.marking.file import decisions_path, read_marks

if TYPE_CHECKING:
    from threadsift.model.analyzer import Analyzer

USUAL_LABELS = {Kind.FEATURE: ("enhancement",), Kind.BUG: ("bug",), Kind.QUESTION: ("question",)}

_REPOSITORY = re.compile(r"(?:(?:https://)?github\.com/)?([\w-]+/(?!\.+/?$)[\w.-]+?)(?:\.git|/issues)?/?", re.ASCII)
_Name = Annotated[str, Meta(pattern=r"\S")]
_Labels = _Name | Annotated[tuple[_Name, ...], Meta(min_length=1)]
_Score = Annotated[float, Meta(ge=0.25, le=1)]


class _Alerts(Struct):
    min_demand: Annotated[int, Meta(ge=1, le=10**6)] | None = None


class _File(Struct):
    repositories: _Name | tuple[_Name, ...] = ()
    maintainers: _Name | tuple[_Name, ...] = ()
    comment: bool = False
    sweep_minutes: Annotated[float, Meta(ge=0.01, le=1440)] = 15
    write_pause: Annotated[float, Meta(ge=0, le=60)] = 1
    labels: dict[Kind, _Labels] = {}
    thresholds: dict[Kind, _Score] = {}
    alerts: _Alerts = msgspec.field(default_factory=_Alerts)


_NAMES = "a name in quotes, or a list of them"
_MUST_BE = {
    "repositories": _NAMES,
    "maintainers": _NAMES,
    "comment": "true or false, without quotes",
    "sweep_minutes": "a number from 0.01 to 1,440, without quotes",
    "write_pause": "a number from 0 to 60, without quotes",
    **{f"labels.{kind}": _NAMES for kind in Kind},
    **{f"thresholds.{kind}": "a number from 0.25 to 1, without quotes" for kind in Kind},
    "alerts.min_demand": "a whole number from 1 to 1,000,000, without quotes",
}
_TABLES = ("labels", "thresholds", "alerts")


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

    @cached_property
    def kinds(self) -> KindMap:
        """Labels with the usual words count without being in the settings."""
        return KindMap({spelling(name): kind for kind, names in self.labels.items() for name in names})


def repository_name(text: str) -> str | None:
    found = _REPOSITORY.fullmatch(text.strip())
    return found[1] if found else None


def read_settings(path: Path | None, model: "Analyzer", decisions: Path | None = None) -> Settings:
    if decisions and not decisions.is_file():
        raise ThreadsiftError(f"{decisions}: no such file of decisions. Check the path.")
    try:
        return _settings(_checked(_parsed(path)) if path else _File(), model, decisions)
    except _MistakeError as mistake:
        raise ThreadsiftError(f"{path}: {mistake}") from None


class _MistakeError(Exception):
    """In the file."""


def _settings(given: _File, model: "Analyzer", decisions: Path | None) -> Settings:
    labels = USUAL_LABELS | {kind: _names(names) for kind, names in given.labels.items()}
    thresholds = _thresholds(dict(given.thresholds), model)
    if unnamed := thresholds.keys() - labels.keys():
        kind = unnamed.pop()
        raise _MistakeError(f"thresholds.{kind} is set, but that kind has no label. Set labels.{kind}.")
    kinds: dict[str, Kind] = {}
    for kind, name in ((kind, name) for kind, names in labels.items() for name in names):
        if (first := kinds.setdefault(name.casefold(), kind)) != kind:
            raise _MistakeError(f'labels.{first} and labels.{kind} both have "{name}". Give each kind its own labels.')
    repositories = [(repository_name(written) or "").lower() for written in _names(given.repositories)]
    if "" in repositories:
        raise _MistakeError(f"entry {repositories.index('') + 1} of repositories is not in the form owner/repo.")
    return Settings(
        repositories=tuple(dict.fromkeys(repositories)),
        maintainers=_names(given.maintainers),
        labels=labels,
        thresholds=thresholds,
        comment=given.comment,
        min_demand=given.alerts.min_demand,
        sweep_minutes=given.sweep_minutes,
        write_pause=given.write_pause,
        decisions=decisions,
    )


def _names(given: str | tuple[str, ...]) -> tuple[str, ...]:
    return tuple(name.strip() for name in ([given] if isinstance(given, str) else given))


def _thresholds(thresholds: dict[Kind, float], model: "Analyzer") -> dict[Kind, float]:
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


def _checked(values: dict[str, Any]) -> _File:
    """Each setting is tried alone, so that a mistake is named by its key and no value is repeated."""
    for name, value in values.items():
        if name in _TABLES and not isinstance(value, dict):
            raise _MistakeError(f"{name} must be a table. Write [{name}] on a line, and its keys below that.")
        for key, alone in {f"{name}.{k}": {k: value[k]} for k in value}.items() if name in _TABLES else [(name, value)]:
            if key not in _MUST_BE:
                raise _MistakeError(f"{key} is not a setting. {_advice(key, _MUST_BE)}")
            try:
                msgspec.convert({name: alone}, _File)
            except msgspec.ValidationError:
                raise _MistakeError(f"{key} must be {_MUST_BE[key]}.") from None
    return msgspec.convert(values, _File)


def _parsed(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except OSError as error:
        raise _MistakeError(f"cannot be read ({error.strerror}). Check the path.") from None
    except UnicodeError:
        raise _MistakeError("is not in UTF-8, which TOML requires. Save it in that encoding.") from None
    except (ValueError, RecursionError) as error:
        raise _MistakeError(f"is not valid TOML: {error}.") from None


def _advice(key: str, known: Collection[str]) -> str:
    table, _, name = key.rpartition(".")
    if table and name in known:
        return f"Move {name} above the first [table]."
    if close := [each for each in known if each.endswith(f".{key}")] or get_close_matches(key.lower(), known, 1, 0.8):
        return f"Did you mean {' or '.join(close)}?"
    return f"The settings are: {', '.join(each for each in known if each.startswith(table))}."
