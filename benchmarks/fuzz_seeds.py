"""Where fuzzing starts: small made-up inputs in each format, by target."""

# ruff: noqa: E501

import json

MARKDOWN = [
    "[Feature] Offline mode\n### Describe the solution\nPlease add **offline** `sync()`, e.g. on a train. Thanks!\n",
    "Fails\n```py\nx = 1\n```\n> quoted\n\n> [!NOTE]\n> Mine.\n- [ ] Add a dark theme\n1. _one_ ~~two~~ <b>3</b><br>",
    "Links\n[a](https://example.com/a_(b) 't') ![i](x.png) [r][1] <https://example.com/o/r/issues/1> &amp; \\*\n[1]: a.b",
    "Tables\nName\n====\n| a | b |\n|--|--|\n| we would all like to see this very much | `x|y` |\n<!-- hidden -->",
    "日本語\n同期できません。Bitte prüfen! \x1b[31mred\x1b[0m\r\n<details><summary>Log</summary><pre>at a.b(C.java:1)</pre>",
]
JIRA_AND_PLAIN = [
    "Slow\nh2. Steps\n# *Open* the {{app}} and +wait+.\n{code:java}\nint x;\n{code}\n{quote}No.{quote}\nbq. Old\n",
    "Links\n[docs|https://example.com] [~kim] [^log.txt] !a.png|thumb! {color:red}_x_{color} \\\\ {noformat}a{noformat}",
    "Table\n||a||b||\n|it would be good to have this in the menu|c|\n{html}<p>Hi</p>{html}",
    "Mail\nI want it,\nwrapped like so.\n\nOn Monday, Kim\n<kim@example.com> wrote:\n> Why?\n-- \nLee\nFrom: a\nSent: b\nTo: c",
]

_DOCUMENT = {
    "type": "doc",
    "content": [
        {"type": "heading", "attrs": {"level": 2}, "content": [{"type": "text", "text": "Wish"}]},
        {
            "type": "bulletList",
            "content": [{"type": "listItem", "content": [{"type": "mention", "attrs": {"id": "1"}}]}],
        },
        {"type": "text", "text": "Add it.", "marks": [{"type": "link", "attrs": {"href": "https://example.com"}}]},
        {
            "type": "expand",
            "attrs": {"title": "More"},
            "content": [{"type": "date", "attrs": {"timestamp": "1700000000"}}],
        },
        {"type": "codeBlock", "content": [{"type": "emoji"}, {"type": "inlineCard", "attrs": {"url": "u"}}]},
    ],
}
HTML = [
    '<p>Add <b>it</b> &amp; <a href="https://example.com/a b" class=mention>this</a>&#33;<br/><img alt=x src="data:,">',
    "<ol><li>One<ul><li><code>`a`</code></ul></ol><blockquote><h2>Q</h2><pre>  x\n\n</pre></blockquote><hr>",
    "<!DOCTYPE html><!-- c --><style>a>b{}</style><table><tr><th>a<th>b<tr><td>1|2<td><![CDATA[x]]></table>",
    "<aside class='onebox' data-onebox-src='https://example.com'><div class=title>T</div></aside><script>1<2</script>",
    json.dumps(_DOCUMENT),
]

_WHEN = "2024-03-04T10:00:00Z"
_ISSUE = {"number": 1, "title": "T", "body": "B", "user": {"login": "kim", "type": "User"}, "reactions": {"+1": 2}}
_ISSUE |= {"html_url": "https://example.com/o/r/issues/1", "labels": [{"name": "x"}], "created_at": _WHEN}
_SENTENCE = {"part": 0, "start": 0, "end": 1, "role": "intent", "scores": {"role": {"intent": 0.9}}}
_NODE = {
    "number": 1,
    "title": "T",
    "bodyHTML": "<p>B</p>",
    "author": {"login": "kim"},
    "upvoteCount": 1,
    "closed": True,
}
_NODE |= {"reactionGroups": [{"content": "HEART", "users": {"totalCount": 1}}], "stateReason": "COMPLETED"}
_NODE |= {
    "comments": {"totalCount": 2, "nodes": [{"body": "C", "reactions": {"nodes": []}, "replies": [{"body": "R"}]}]}
}
_FIELDS = {"summary": "T", "description": _DOCUMENT, "comment": {"total": 1, "comments": [{"id": 1, "body": "C"}]}}
_POSTS = [
    {"post_number": number, "cooked": "<p>B</p>", "actions_summary": [{"id": 2, "count": 1}]} for number in (1, 2)
]
_RECORDS = [
    {"id": "1", "title": "T", "body": "B", "markup": "jira", "comments": [{"body": "C", "reactions": 1}], "labels": ["x"]},
    {"id": 2, "body": "B", "model": "m", "kind": "bug", "scores": {"bug": 1}, "is_requirement": True, "sentences": [_SENTENCE]},
    [_ISSUE, {"issue_url": "https://example.com/repos/o/r/issues/1", "body": "C"}],
    {"action": "created", "issue": _ISSUE, "comment": {"id": 1, "body": "C"}, "repository": {"full_name": "o/r"}},
    {"data": {"repository": {"issues": {"edges": [{"node": _NODE}]}, "pullRequests": {"nodes": [_NODE]}}}},
    {"issues": [{"key": "A-1", "self": "https://example.com/rest/api/3", "fields": _FIELDS}]},
    {"iid": 1, "title": "T", "description": "B", "state": "opened", "notes": [{"body": "C", "system": False}]},
    {"bugs": [{"id": 1, "summary": "T", "is_open": False, "comments": [{"count": 0, "text": "B"}, {"text": "C"}]}]},
    {"id": 1, "title": "T", "posts_count": 2, "post_stream": {"posts": _POSTS}},
    [{"type": "message", "ts": "1700000000.1", "user": "U1", "text": "<@U2|lee> ```x```", "reactions": [{"name": "+1"}]}],
    {"subject": "T", "description": "B", "status": {"name": "New"}, "votes": 1, "comments": 1, "journals": [{"notes": "C"}]},
    {"reviewId": "1", "comments": [{"userComment": {"text": "T\tB", "starRating": 2, "lastModified": {"seconds": 17e8}}}]},
    {"feed": {"entry": [{"im:rating": {"label": "2"}, "title": {"label": "T"}, "content": {"label": "B"}}]}},
    {"guild": {"id": "1", "name": "G"}, "channel": {"id": "2", "type": "GuildTextChat"}, "messages": [{"id": "3", "type": "Reply", "content": "B", "timestamp": _WHEN, "author": {"name": "k"}, "reference": {"messageId": "1"}, "reactions": [{"emoji": {"name": "x"}, "count": 1}], "embeds": [{"title": "T"}]}]},
    {"name": "G", "type": "public_supergroup", "id": 1, "messages": [{"id": 1, "type": "message", "from_id": "u", "date_unixtime": "1700000000", "reply_to_message_id": 1, "text": ["a", {"type": "code", "text": "b"}]}]},
    {"name": "N", "prefs": {}, "actions": [{"type": "commentCard", "data": {"card": {"id": "c"}, "text": "C"}}], "cards": [{"id": "c", "idList": "l", "name": "T", "idMembersVoted": ["m"], "labels": [{"name": "x"}]}], "lists": [{"id": "l", "name": "Done"}]},
    [{"kind": "Listing", "data": {"children": [{"kind": "t3", "data": {"id": "p", "title": "T", "selftext": "B", "score": 3}}]}}, {"subreddit": "s", "link_id": "t3_p", "body": "C"}],
    {"posts": [{"name": "T", "details": "B", "customFields": [{"name": "State", "value": {"name": "Fixed"}}], "created": "03/04/25", "comments": [{"text": "C", "replies": ["R"]}]}]},
    {"bugs": {"1": {"comments": [{"bug_id": 1, "count": 0, "text": "B"}]}}},
]  # fmt: skip
RECORDS = [
    *map(json.dumps, _RECORDS),
    '<?xml version="1.0"?><rss><channel><item><title>[A-1] T</title><description>&lt;p&gt;B&#55357;&#56832;</description>'
    '<resolution id="-1"/><votes>1</votes><comments><comment id="1" author="k">C</comment></comments></item></channel></rss>',
    '<!DOCTYPE bugzilla SYSTEM "b.dtd"><bugzilla urlbase="https://example.com/"><bug><bug_id>1</bug_id><short_desc>T&nbsp;'
    "</short_desc><long_desc><who name='K'>k</who><thetext><![CDATA[B]]></thetext></long_desc></bug></bugzilla>",
    '<issues><issue id="1"><field name="summary"><value>T</value></field><tags type="array"><tag>x</tag></tags><comment text="C"/></issue></issues>',
]  # fmt: skip

_MAIL = (
    "From kim Mon Mar  4 10:00:00 2024\nMessage-ID: <1@x>\nFrom: Kim <kim@example.com>\nDate: 4 Mar 2024 10:00 +0100\n"
)
TABLES_AND_MAIL = [
    'Title,Body,Votes,Created,Labels,Status\nT,"B, and\nmore","1,200",03/04/24 1:00 PM,"a;b",Done\nU,<p>B</p>,1E+03,45000\n',
    "sep=;\nReport\n\nSummary;Issue key;Issue id;Comment;Updated\nT;A-1;10;\"04/Mar/24 9:05 AM;kim;C\";2024年3月4日 午後1:00\n",
    'Name,What is missing?,Comment,Comment by,Private\nKim,"I would like to have tabs,C,lee,No\n,,D,sam,\nTotal,,,,1\n',
    "Rating\tReview\tReply\tDate\n2\tPlease add a dark theme soon\tThanks\t4 mars 2024 10h00 CET (x)\n",
    "<html><table><tr><th class='headerrow-issuekey'>K<th class='headerrow-summary'>S<th class='headerrow-description'>D"
    "<tr><td><a href='https://example.com/browse/A-1'>A-1</a><td><a class=parentIssue>P</a>T<td><p>B<br></table>",
    f"{_MAIL}Subject: =?utf-8?q?Caf=C3=A9?=\nContent-Type: text/plain; format=flowed\n\nAdd \nit.\n-- \nKim\n\n"
    f"{_MAIL.replace('<1@', '<2@')}Subject: Re: [x] Café\nIn-Reply-To: <1@x>\n\nOn 4 Mar, 10:00, Kim wrote:\n> Add\n\nYes.\n\n",
    f"{_MAIL}Content-Type: multipart/mixed; boundary*0*=utf-8''b\n\n--b\nContent-Type: text/html; charset=latin-1\n"
    "Content-Transfer-Encoding: base64\n\nPHA+Qg==\n--b\nContent-Type: message/rfc822\n\nFrom: a (b)\n\nC\n--b--\n\n",
]  # fmt: skip

SHEETS = [
    '<worksheet><cols><col min="2" max="3" hidden="1"/></cols><sheetData><row r="1"><c r="A1" t="s"><v>0</v></c><c r="B1" t="inlineStr"><is><t>Notes</t></is></c></row>'
    '<row hidden="1"><c><v>1.5</v></c></row><row r="9"><c r="A9" t="str"><f>A1</f><v>Tabs</v></c><c t="b"><v>1</v></c></row></sheetData></worksheet>',
    '<office:document-content><table:table table:name="S"><table:table-column table:visibility="collapse"/><table:table-row table:number-rows-repeated="2">'
    '<table:table-cell table:number-columns-repeated="2" office:value-type="string"><text:p>Title<text:s text:c="2"/></text:p></table:table-cell>'
    '<table:table-cell office:value-type="float" office:value="3"/></table:table-row></table:table></office:document-content>',
]  # fmt: skip
_LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
AROUND_XLSX = {
    "_rels/.rels": f'<Relationships><Relationship Id="r" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook xmlns:r="{_LINKS}"><sheets><sheet name="S" sheetId="1" r:id="s"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships><Relationship Id="s" Type="{_LINKS}/worksheet" Target="worksheets/s.xml"/></Relationships>',
    "xl/sharedStrings.xml": "<sst><si><t>Title</t></si></sst>",
}
AROUND_ODS = {"mimetype": "application/vnd.oasis.opendocument.spreadsheet", "META-INF/manifest.xml": "<m/>"}
