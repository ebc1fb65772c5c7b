import random
from datetime import UTC, datetime, timedelta

import pytest

from tests.made_up import thread
from threadsift.digest import Card, Entry, Member, Request, Team, demand_of
from threadsift.digest.trends import trends_of

END = datetime(2019, 6, 30, tzinfo=UTC)
MONTH = timedelta(days=30)


def ago(days):
    return (END - timedelta(days=days)).isoformat()


def asked(days, theme="Sync", *voices, author=None, topic=None):
    comments = (
        {"body": "«voice|I need this too.»", "created_at": ago(day), "author": f"u{n}"} for n, day in enumerate(voices)
    )
    members = (Member.of(Entry.of(thread("Tabs", "", *comments, created_at=ago(days), author=author))),)
    return Request(
        members=members, related=(), demand=demand_of(members, Team()), card=Card(), topic=topic, theme=theme
    )


def trends(requests, period=MONTH):
    return trends_of(requests, [request.lead.entry for request in requests], period)


def steady():
    return [asked(day, theme) for theme in ("Sync", "Editor", "Export") for day in range(0, 390, 10)]


def rising(requests):
    return [(rise.level, rise.name) for rise in trends(requests).rising]


def test_an_archive_has_trends_and_a_burst_rises():
    found = trends(steady() + [asked(day, "Export") for day in range(15)])
    assert found.until == END
    assert found.themes["Export"].people == (3,) * 12 + (18,)
    ((rise),) = found.rising
    assert (rise.name, rise.trend.recent, rise.trend.usual, rise.is_new) == ("Export", 18, 3, False)
    assert len(found.new) == 24


def test_nothing_rises_where_everything_grows_or_one_person_files_much():
    assert rising(steady() + [asked(day, theme) for theme in ("Sync", "Editor", "Export") for day in range(15)]) == []
    assert rising(steady() + [asked(day, "Export", author="ann") for day in range(15)]) == []


def test_one_busy_thread_is_news_of_its_topic_and_not_of_its_theme():
    assert rising([*steady(), asked(300, "Export", *range(12), topic="PDF")]) == [("topic", "PDF")]


def test_an_old_request_with_a_fresh_comment_is_not_new():
    old, new = asked(200, "Sync", 1), asked(2)
    assert trends([old, new]).new == (new,)


def test_chance_alone_seldom_raises_anything():
    chance, themes = random.Random(0), [f"Theme {n}" for n in range(12)]
    pool = [asked(day / 2, None) for day in range(780)]
    entries = [request.lead.entry for request in pool]
    alarms = 0
    for _ in range(60):
        shuffled = [
            Request(members=r.members, related=(), demand=r.demand, card=r.card, theme=chance.choice(themes))
            for r in pool
        ]
        alarms += bool(trends_of(shuffled, entries, MONTH).rising)
    assert alarms <= 3


def test_a_mistyped_year_is_not_the_present_and_no_dates_give_no_trends():
    assert trends([*steady(), asked(-400_000)]).until == END
    members = (Member.of(Entry.of(thread())),)
    assert trends([Request(members=members, related=(), demand=demand_of(members, Team()), card=Card())]) is None


@pytest.mark.parametrize(("days", "period"), [(range(60), 7), (range(0, 400, 2), 30), (range(0, 2000, 40), 365)])
def test_the_default_period_suits_the_source(days, period):
    assert trends([asked(day) for day in days], None).period.days == period
