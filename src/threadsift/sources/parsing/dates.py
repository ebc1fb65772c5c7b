"""Dates as trackers and spreadsheets write them, into ISO 8601: in UTC where the zone is known, or else as written."""

import re
from collections.abc import Collection
from datetime import UTC, date, datetime, timedelta
from functools import lru_cache

from threadsift.sources.parsing.months import month_of
from threadsift.sources.reading import DateOrder

USUAL_ORDERS: tuple[DateOrder, ...] = ("dmy", "mdy")

_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_TIME = re.compile(
    r"(?<![\d:])T?(?P<hour>\d\d?)[:h](?P<minute>\d\d)(?::(?P<second>\d\d)(?:[.,]\d+)?)?"
    r"(?: ?[ap]\.? ?m\b\.?)?(?: ?(?P<zone>(?:GMT|UTC)?[-+]\d\d?(?::?\d\d)?|[A-Z]{1,4}\b))?",
    re.IGNORECASE,
)
_AFTERNOON = re.compile(r"(?<![^\W\d])(?:p\.? ?m|nachm|odp|du|ös|ip|em)\b|下午|午後|오후", re.IGNORECASE)
_MORNING = re.compile(r"(?<![^\W\d])(?:a\.? ?m|vorm|dop|öö|ap|fm)\b|上午|午前|오전", re.IGNORECASE)
_ZONE_HOURS = {"Z": 0, "UTC": 0, "GMT": 0, "EDT": -4, "EST": -5, "CDT": -5, "MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_ZONE_HOURS |= {"CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9}
_SPREADSHEET_DAYS = range(25_569, 73_051)  # 1970 to 2099
_LONGEST_DATE = 90


def iso_date(text: str, orders: Collection[DateOrder] = USUAL_ORDERS) -> str | None:
    """A date that cannot be read without guessing stays as it is written."""
    found = readings(text)
    dates = {value for order, value in found.items() if order in orders} or set(found.values())
    return dates.pop() if len(dates) == 1 else text.strip() or None


def plain_date(text: str) -> str | None:
    """One that needs an order of day, month and year stays as it is written, to be settled by the others."""
    return readings(text).get(None) or text.strip() or None


@lru_cache(maxsize=256)  # a row's dates are asked about several times
def readings(text: str) -> dict[DateOrder | None, str]:
    """What the text means in each order of day, month and year that fits. The key is None if the order is plain."""
    text = " ".join(text.split())
    if len(text) > _LONGEST_DATE:
        return {}
    try:
        if _ISO.match(text) and text[-1] in "0123456789Z":
            return {None: _written(datetime.fromisoformat(text))}
    except (ValueError, OverflowError):
        pass
    try:
        return _from_number(text) if re.fullmatch(r"\d+(?:\.\d+)?", text) else _from_words(text)
    except (ValueError, OverflowError):
        return {}


def from_epoch(seconds: float) -> str:
    return _written(datetime(1970, 1, 1, tzinfo=UTC) + timedelta(seconds=seconds))


def _written(moment: datetime) -> str:
    if moment.tzinfo is None:
        return moment.isoformat(timespec="seconds")
    return moment.astimezone(UTC).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _from_number(text: str) -> dict[DateOrder | None, str]:
    number = float(text)
    if int(number) in _SPREADSHEET_DAYS:
        moment = datetime(1899, 12, 30) + timedelta(seconds=round(number * 86_400))
        return {None: moment.date().isoformat() if number.is_integer() else _written(moment)}
    if len(text) == 8:
        return {None: date.fromisoformat(text).isoformat()}
    return {None: from_epoch(number / 1000 if number > 1e11 else number)} if 1e8 < number < 1e13 else {}


def _from_words(text: str) -> dict[DateOrder | None, str]:
    text = re.sub(r"\(.*\)", "", text)  # the name of a zone
    time = _TIME.search(text)
    day_text = f"{text[: time.start()]} {text[time.end() :]}" if time else text
    days = _days(day_text)
    if not time:
        return {order: day.isoformat() for order, day in days.items()}
    hour = int(time["hour"])
    if hour <= 12 and (_AFTERNOON.search(text) or _MORNING.search(text)):
        hour = hour % 12 + (12 if _AFTERNOON.search(text) else 0)
    offset = _offset(time["zone"] or "")
    clock = timedelta(hours=hour, minutes=int(time["minute"]), seconds=int(time["second"] or 0))
    start = {order: datetime(day.year, day.month, day.day) for order, day in days.items()}
    if offset is None:
        return {order: _written(day + clock) for order, day in start.items()}
    return {order: _written((day + clock - offset).replace(tzinfo=UTC)) for order, day in start.items()}


def _offset(zone: str) -> timedelta | None:
    if numeric := re.search(r"([-+])(\d\d?):?(\d\d)?$", zone):
        return int(numeric[1] + "1") * timedelta(hours=int(numeric[2]), minutes=int(numeric[3] or 0))
    return timedelta(hours=_ZONE_HOURS[zone.upper()]) if zone.upper() in _ZONE_HOURS else None


def _days(text: str) -> dict[DateOrder | None, date]:
    numbers = re.findall(r"\d+", text)
    months = [month for word in re.findall(r"[^\W\d_]+", text) if (month := month_of(word))]
    candidates: dict[DateOrder | None, tuple[str, str | int, str]]
    if len(numbers) == 2 and months:
        day, year = reversed(numbers) if len(numbers[0]) == 4 else numbers
        candidates = {None: (year, months[-1], day)}  # a weekday that looks like a month comes before the month
    elif len(numbers) != 3:
        candidates = {}
    elif len(numbers[0]) == 4 or re.search(r"\d ?[年년]", text):
        candidates = {None: (numbers[0], numbers[1], numbers[2])}
    elif re.search(r"\d[月월]/|\d\. ?\d+\. ?\d{4}", text):
        candidates = {None: (numbers[2], numbers[1], numbers[0])}
    else:
        first, second, third = numbers
        candidates = {"dmy": (third, second, first), "mdy": (third, first, second)}
        if re.search(r"\d\. ?\d+\. ?\d", text):  # nobody puts the month first between dots
            del candidates["mdy"]
        if len(third) <= 2:
            candidates["ymd"] = (first, second, third)
    return {order: found for order, parts in candidates.items() if (found := _day(*parts))}


def _day(year: str, month: str | int, day: str) -> date | None:
    number = int(year)
    if len(year) == 2 and (number >= 70 or 2000 + number <= date.today().year + 1):
        number += 1900 if number >= 70 else 2000
    try:
        return date(number, int(month), int(day)) if number >= 1000 else None
    except ValueError:
        return None
