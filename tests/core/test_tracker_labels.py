import pytest

from threadsift import Thread
from threadsift.core.tracker_labels import KindMap, facet_of, stated_kind

KINDS = {
    "feature": "feature_request, Idea-Enhancement, Feature Requests, Ideas & Suggestions, ✨ feat, kind/new-feature, "
    "Product ideas, enhancement: ui, feature: request, FeatureRequest, Story",
    "bug": "bug :bug:, bug: confirmed, confirmed-bug, T-Defect, minor bug, upstream-bug, Crashes",
    "question": "support / question, Q&A, how-to, support request",
    "other": "Sub-task, tech-debt, docs",
    None: "not-a-bug, debug, bug bounty, feature: search, feature flags, crash-reporter, area/bug-list, bug/question",
}
FACETS = {
    "kind": "bug, type: performance, Ideas",
    "dismissal": "duplicate, Resolution-Duplicate, won't fix / obsolete, wontfix, status: invalid, spam, not a bug",
    "status": "needs-triage, status: blocked, waiting for info, good first issue, stale",
    "priority": "P1, priority/high, severity: major, size/XL, low",
    "area": "lsp, area/docs, A-diagnostics, feature/search, Room Booking, c/editor, area: spam filter, status-bar",
}


@pytest.mark.parametrize(("kind", "labels"), KINDS.items())
def test_a_kind_is_known_by_its_words(kind, labels):
    assert [label for label in labels.split(", ") if KindMap().kind_of(label) != kind] == []


@pytest.mark.parametrize(("facet", "labels"), FACETS.items())
def test_areas_are_told_from_other_labels(facet, labels):
    assert [label for label in labels.split(", ") if facet_of(label) != facet] == []


def test_an_issue_type_or_category_states_a_kind():
    assert stated_kind(Thread(id="1", issue_type="Ideas", labels=("docs", "editor"))) == "feature"
    assert stated_kind(Thread(id="1", issue_type="Bug", labels=("enhancement",))) is None
