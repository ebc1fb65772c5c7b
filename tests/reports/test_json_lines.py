import json

from hypothesis import given
from hypothesis import strategies as st

from threadsift.reports.json_lines import json_line

TEXTS = st.text(st.characters(exclude_categories=()))  # with half characters
SCORES = st.integers(0, 10_000).map(lambda steps: steps / 10_000)


@given(st.dictionaries(TEXTS, st.none() | st.booleans() | st.integers() | SCORES | TEXTS | st.lists(TEXTS), max_size=4))
def test_a_line_is_the_standard_librarys(record):
    assert json_line(record) == json.dumps(record)
