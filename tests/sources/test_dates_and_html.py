from datetime import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadsift.sources.parsing.dates import iso_date
from threadsift.sources.parsing.html_text import to_markdown


@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("12/Mai/21 12:05 AM", "2021-05-12T00:05:00"),
        ("05/八月/25 2:47 下午", "2025-08-05T14:47:00"),
        ("5 июня 2025", "2025-06-05"),
        ("2025年8月5日 14:47", "2025-08-05T14:47:00"),
        ("mar., 3 janv. 2023", "2023-01-03"),
        ("03.04.2025 10:00", "2025-04-03T10:00:00"),
        ("Tue Aug 23 2022 13:54:01 GMT+0200 (Central European Summer Time)", "2022-08-23T11:54:01Z"),
        ("2024/03/02 3:04:05 PM GMT+1", "2024-03-02T14:04:05Z"),
        ("2024-03-02T10:00:00.123+0530", "2024-03-02T04:30:00Z"),
        ("45123.5", "2023-07-16T12:00:00"),
        ("1700000000000", "2023-11-14T22:13:20Z"),
        ("03/04/2025", "03/04/2025"),
        ("last week", "last week"),
    ],
)
def test_dates(written, meant):
    assert iso_date(written) == meant


@given(
    st.datetimes(datetime(1990, 1, 1), datetime(2024, 1, 1)),
    st.sampled_from(["%d/%b/%y %I:%M %p", "%B %d, %Y %H:%M", "%d/%m/%Y %H:%M", "%Y/%m/%d %I:%M%p"]),
)
def test_a_date_survives_its_spelling(moment, spelling):
    assert iso_date(moment.strftime(spelling), ["dmy"]) == moment.strftime("%Y-%m-%dT%H:%M:00")


@given(st.text("0123456789/.:-+ TZMar²٣", max_size=30))
def test_no_text_breaks_the_date_reader(text):
    assert (iso_date(text) is None) == (not text.strip())


@pytest.mark.parametrize(
    ("html", "markdown"),
    [
        ("<p>a\n  b<br>c<p>d", "a b\nc\n\nd"),
        ("<ol><li>a<ul><li>b</li></ul></li><li><p>c</p></li></ol>", "1. a\n   - b\n2. c"),
        ("<pre><code>a\n\n\n  &lt;b&gt;</code></pre>", "```\na\n\n\n  <b>\n```"),
        ("2*3, a_b, &lt;div&gt; <tt>a*b</tt>", "2\\*3, a_b, \\<div> `a*b`"),
        (
            '<a href="https://a.example/(x)">see </a><img class="emoji" alt=":+1:">',
            "[see](https://a.example/%28x%29) :+1:",
        ),
        ('<a href="javascript:x()">a</a><script>b</script><![odd]>', "a"),
        ("<table><tr><th>a</th></tr><tr><td>b</td></tr></table>", "| a |\n| --- |\n| b |"),
        ("<div>" * 5000 + "deep", "deep"),
    ],
    ids=range(8),
)
def test_html(html, markdown):
    assert to_markdown(html) == markdown


TAGS = [
    f"<{slash}{tag}>" for tag in ("p", "b", "li", "pre", "code", "td", "tr", "table", "a", "h2") for slash in ("", "/")
]


@given(st.lists(st.sampled_from([*TAGS, "<blockquote>", "word", " "]), max_size=25))
def test_no_words_are_lost_however_tags_nest(pieces):
    assert to_markdown("".join(pieces)).count("word") == pieces.count("word")
