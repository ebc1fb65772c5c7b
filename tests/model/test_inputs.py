import re
from unittest.mock import patch

from hypothesis import given
from hypothesis import strategies as st

from threadsift.model import inputs
from threadsift.text import Segment

PIECES = [
    "a word",
    " ",
    "https://",
    "ftp://",
    "x.org/pull/1",
    "@ann",
    "0ab12cd",
    "....",
    "\x01code\x02",
    "\x03",
    "y" * 20,
]


@given(st.lists(st.sampled_from([*PIECES, "👍", ":+1:", ":thumbsup:"]), max_size=5).map("".join))
def test_the_quick_look_spares_only_sentences_that_nothing_would_change(text):
    quick = inputs.encoder_text(Segment(0, text))
    with patch.object(inputs, "_MAY_BE_SIMPLIFIED", re.compile("")):
        assert inputs.encoder_text(Segment(0, text)) == quick
