"""What trackers' exports state about a thread. REST records are tested live, by the same translators."""

from tests.sources.test_tracker_exports import ISSUE, URL, comment

PULL = "https://github.com/made-up/notes/pull/9"


def test_gh_json(threads_of, tally):
    comments = [
        {"body": "Buy followers", "isMinimized": True, "minimizedReason": "SPAM"},
        {"body": "Use the export.", "isMinimized": True, "minimizedReason": "outdated"},
    ]
    issue = {"number": 7, "title": "Tabs", "url": URL, "comments": comments, "milestone": {"title": "2.0"}}
    issue |= {"issueType": {"name": "Feature"}, "closedByPullRequestsReferences": [{"url": PULL}]}
    originals = [URL.replace("/7", "/3"), "https://github.com/made-up/other/issues/3"]
    here, elsewhere = threads_of([issue | {"duplicateOf": {"number": 3, "url": url}} for url in originals])
    assert (here.milestone, here.issue_type, here.pull_request) == ("2.0", "Feature", PULL)
    assert (here.duplicate_of, elsewhere.duplicate_of) == ("3", None)
    assert ([post.body for post in here.comments], tally.skips()) == (["Use the export."], "2 comments hidden as spam")


def test_a_transferred_issue_is_one_thread_in_its_last_place(threads_of):
    second, third = (ISSUE | {"number": n, "html_url": f"https://github.com/made-up/r{n}/issues/{n}"} for n in (2, 3))
    events = [
        {"action": "transferred", "issue": second, "changes": {"new_issue": third}},
        {"action": "created", "issue": ISSUE, "comment": comment(1, "Before")},
        {"action": "created", "issue": ISSUE, "comment": comment(2, "Old words")},
        {"action": "opened", "issue": second, "changes": {"old_issue": ISSUE}},
        {"action": "edited", "issue": third, "comment": comment(2, "New words") | {"id": 92}},
    ]
    for order in events, events[::-1]:
        (thread,) = threads_of(order)
        assert (thread.project, [post.body for post in thread.comments]) == ("made-up/r3", ["Before", "New words"])


def test_jira_xml(threads_of):
    links = "".join(
        f'<{side} description="{words}"><issuelink><issuekey>{key}</issuekey></issuelink></{side}>'
        for side, words, key in (("inwardlinks", "is duplicated by", "APP-9"), ("outwardlinks", "dupliziert", "APP-1"))
    )
    xml = f"""<rss><channel>
        <item><key>APP-2</key><summary>Tabs</summary><type>Story</type><component>Editor</component>
            <fixVersion>2.0</fixVersion>
            <issuelinks><issuelinktype><name>Duplicate</name>{links}</issuelinktype></issuelinks></item>
        <item><key>APP-3</key><summary>Secret</summary><security id="1">Staff</security></item>
    </channel></rss>"""
    (thread,) = threads_of(xml)
    assert (thread.duplicate_of, thread.milestone) == ("APP-1", "2.0")
    assert (thread.issue_type, thread.components) == ("Story", ("Editor",))
    assert len(threads_of(xml, include_private=True)) == 2


def test_bugzilla_xml(threads_of):
    xml = """<bugzilla>
        <bug><bug_id>2</bug_id><short_desc>Tabs</short_desc><component>Editor</component><dup_id>1</dup_id>
            <target_milestone>2.0</target_milestone><reporter name="Ann Lee">ann@example.com</reporter>
            <long_desc><who name="Ann Lee">ann@example.com</who><thetext>Please.</thetext></long_desc>
            <long_desc><who name="Ann Lee">ann@example.com</who><thetext>Still.</thetext></long_desc>
            <long_desc><who name="">bo@example.com</who><thetext>Me too.</thetext></long_desc></bug>
        <bug><bug_id>3</bug_id><short_desc>Secret</short_desc><group id="4">security</group></bug>
    </bugzilla>"""
    (thread,) = threads_of(xml)
    assert (thread.duplicate_of, thread.milestone, thread.components) == ("1", "2.0", ("Editor",))
    assert [post.author.partition(" (")[0] for post in (thread, *thread.comments)] == ["Ann Lee", "Ann Lee", "bo"]
    assert len(threads_of(xml, include_private=True)) == 2
