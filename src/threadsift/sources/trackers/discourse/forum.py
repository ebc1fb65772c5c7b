"""A forum's categories, and the lists that together hold all the topics of an address."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import quote

from threadsift.sources.parsing.fields import Record, at, count_at, names, records_at, text_at
from threadsift.sources.remote.faults import AccessError, MissingError
from threadsift.sources.remote.http import Http

_MUTED = 0


@dataclass(frozen=True)
class TopicList:
    path: str
    holds: Callable[[Record], bool] = lambda topic: True  # which of its topics are wanted from it


class Forum:
    def __init__(self, http: Http, scope: str) -> None:
        self._http, self._scope = http, scope

    def category_of(self, topic: Record) -> Record | None:
        if (number := count_at(topic, "category_id")) is None:
            return None
        if number not in self._categories:  # a forum with very many gives only some at first
            self._categories[number] = at(self._optional(f"/c/{number}/show.json"), "category") or {}
        return self._categories[number] or None

    def muted_lists(self) -> list[TopicList]:
        """A list leaves out the categories and tags that are muted, but for the one that it is about."""
        numbers = self._numbers_within()
        lists = [
            self._category_list(number)
            for number in sorted(numbers - {self._own_number})
            if any(each.get("notification_level", _MUTED) == _MUTED for each in self._line_of(number))
        ]
        # Only a user can list a muted tag.
        user = self._optional("/session/current.json") if self._http.login.token else None
        tags = () if self._scope.startswith("/tag/") else names(at(user, "current_user", "muted_tags"))
        return lists + [self._tag_list(tag, tags, numbers) for tag in tags]

    def total(self) -> int | None:
        counts = [count_at(self._categories[number], "topic_count") or 0 for number in self._numbers_within()]
        return sum(counts) if counts else None

    @cached_property
    def _categories(self) -> dict[int, Record]:
        return {count_at(each, "id") or 0: each for each in records_at(self._optional("/site.json"), "categories")}

    @cached_property
    def _own_number(self) -> int | None:
        """Of the category that the address names."""
        last = self._scope.rpartition("/")[2] if self._scope.startswith("/c/") else None
        named = (number for number, each in self._categories.items() if last in (str(number), each.get("slug", "")))
        return next(named, None)

    def _numbers_within(self) -> set[int]:
        return {
            number
            for number in self._categories
            if not self._scope or any(each.get("id") == self._own_number for each in self._line_of(number))
        }

    def _line_of(self, number: int) -> list[Record]:
        """The category and its parents."""
        line: list[Record] = []
        while (category := self._categories.get(number)) and category not in line:
            line.append(category)
            number = count_at(category, "parent_category_id") or 0
        return line

    def _category_list(self, number: int) -> TopicList:
        slugs = [text_at(each, "slug") or f"{each.get('id')}-category" for each in reversed(self._line_of(number))]
        path = f"/c/{quote('/'.join(slugs), safe='/%')}/{number}/l/latest.json"
        return TopicList(path, lambda topic: topic.get("category_id") == number)

    def _tag_list(self, tag: str, muted: tuple[str, ...], numbers: set[int]) -> TopicList:
        def holds(topic: Record) -> bool:
            first = next((each for each in muted if each in names(topic.get("tags"))), None)
            return first == tag and (not self._scope or topic.get("category_id") in numbers)

        return TopicList(f"/tag/{quote(tag, safe='')}/l/latest.json", holds)

    def _optional(self, path: str) -> object:
        """A key may be limited to reading topics."""
        try:
            return self._http.get(path).data
        except (MissingError, AccessError):
            return None
