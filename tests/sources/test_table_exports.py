import csv
import io
import zipfile

import pytest
from hypothesis import given
from hypothesis import strategies as st

from threadsift import Markup, Post, ThreadsiftError, read

ROWS = [
    ["ID", "Title", "Description", "Votes", "Created"],
    ["1", "Café mode", 'Add it; "please",\nthanks', "1200", "2024-03-25"],
    ["2", "Export", "", "3", "2024-04-02"],
]


def table(rows, **dialect):
    csv.writer(text := io.StringIO(), **dialect).writerows(rows)
    return text.getvalue()


def workbook(**sheets):
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    with zipfile.ZipFile(content := io.BytesIO(), "w") as file:
        listed = "".join(f'<sheet name="{name}" sheetId="{n}" r:id="{name}"/>' for n, name in enumerate(sheets, 1))
        file.writestr(
            "xl/workbook.xml", f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>{listed}</sheets></workbook>'
        )
        targets = "".join(
            f'<Relationship Id="{n}" Type="{links}/worksheet" Target="worksheets/{n}.xml"/>' for n in sheets
        )
        file.writestr("xl/_rels/workbook.xml.rels", f"<Relationships>{targets}</Relationships>")
        root = f'<Relationship Id="r" Type="{links}/officeDocument" Target="xl/workbook.xml"/>'
        file.writestr("_rels/.rels", f"<Relationships>{root}</Relationships>")
        for name, rows in sheets.items():
            cells = [
                [f"<c><v>{c}</v></c>" if c.isdigit() else f'<c t="inlineStr"><is><t>{c}</t></is></c>' for c in row]
                for row in rows
            ]
            data = "".join(f"<row>{''.join(row)}</row>" for row in cells)
            file.writestr(
                f"xl/worksheets/{name}.xml", f'<worksheet xmlns="{main}"><sheetData>{data}</sheetData></worksheet>'
            )
    return content.getvalue()


SPELLINGS = {
    "clean": table(ROWS),
    "semicolons": table(ROWS, delimiter=";"),
    "tabs in UTF-16": table(ROWS, delimiter="\t").encode("utf-16"),
    "BOM": table(ROWS, quoting=csv.QUOTE_ALL).encode("utf-8-sig"),
    "Windows-1252": table(ROWS).encode("cp1252"),
    "Excel's hint": "sep=;\n" + table(ROWS, delimiter=";"),
    "title and empty rows": table([["Feedback"], [], ROWS[0], [""] * 5, *ROWS[1:], ["Total", "", "", "1203", ""]]),
    "pages joined": "\ufeff" + table(ROWS[:2]) + "\ufeff" + table(ROWS[::2]),
    "typed": table([[f" {name.upper()} " for name in ROWS[0]], *ROWS[1:]]).replace("1200", '"1,200"'),
    "workbook": workbook(Issues=[["Feedback"], *ROWS]),
    "HTML": "<table>" + "".join("<tr><td>" + "<td>".join(row).replace("\n", "<br>") for row in ROWS) + "</table>",
}


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_every_spelling_gives_the_same_threads(threads_of, spelling):
    assert [(t.id, t.title, t.body, t.reactions, t.created_at) for t in threads_of(SPELLINGS[spelling])] == [
        ("1", "Café mode", 'Add it; "please",\nthanks', 1200, "2024-03-25"),
        ("2", "Export", None, 3, "2024-04-02"),
    ]


CELLS = st.text(',;\t"\n aé<', min_size=1).map(lambda text: f"a{text}z")


@given(st.lists(st.tuples(CELLS, CELLS), min_size=1, max_size=4), st.sampled_from(",;\t"))
def test_cells_come_out_as_they_went_in(tmp_path_factory, rows, delimiter):
    path = tmp_path_factory.getbasetemp() / "cells.csv"
    path.write_bytes(table([("Title", "Body"), *rows], delimiter=delimiter).encode())
    assert [(thread.title, thread.body) for thread in read(path)] == rows


def test_a_huge_cell(threads_of):
    body = "A line, of text.\n" * 310_000 + "End"
    assert [thread.body for thread in threads_of(table([["Title", "Body"], ["a", body], ["b", "c"]]))] == [body, "c"]


def test_jira_in_french(threads_of):
    first, second = threads_of(
        "Résumé,Clé de ticket,ID de ticket,Type de ticket,État,Résolution,Création,Étiquettes,Étiquettes,"
        "Description,Commentaire,Commentaire,Pièce jointe\n"
        "Export,APP-1,10,Bug,Livré,Corrigé,05/août/25 2:47 PM,ui,pdf,*Oui*,06/août/25 9:00 AM;kim;Un; deux,"
        "07/déc./25 12:10 AM;;Trois,06/août/25 9:00 AM;kim;a.png;https://j.example/a.png\n"
        "Zoom,APP-2,11,Récit,Revue,Non résolu,05/juil./25 2:47 PM,,,,,,\n"
    )
    assert (first.id, first.project, first.markup, first.labels) == ("APP-1", "APP", Markup.JIRA, ("Bug", "ui", "pdf"))
    assert (first.created_at, first.is_closed, second.is_closed) == ("2025-08-05T14:47:00", True, False)
    assert first.comments == (
        Post(body="Un; deux", author="kim", created_at="2025-08-06T09:00:00"),
        Post(body="Trois", created_at="2025-12-07T00:10:00"),
    )


def test_jira_in_a_language_that_we_have_no_names_for(threads_of, tally):
    (thread,) = threads_of(
        "Aaa,Bbb,Ccc,Ddd,Eee,Fff,Ggg\n"
        "Export,APP-1,10,Bug,Open,We would like to export our notes,6/Aug/25 9:00;kim;Yes\n",
        "jira.csv",
    )
    assert (thread.id, thread.title, thread.body) == ("APP-1", "Export", "We would like to export our notes")
    assert thread.comments[0].body == "Yes"
    assert 'body="Fff"' in tally.summary()


JIRA_EXCEL = """<html><body><table><tr><td>Summary</td></tr></table><table id="issuetable"><tr>
<th class="headerrow-issuekey">Aaa</th><th class="headerrow-summary">Bbb</th><th class="headerrow-status">Ccc</th>
<th class="headerrow-description">Ddd</th></tr><tr><td><a href="https://j.example/browse/APP-2">APP-2</a></td>
<td><p><a class="issue-link parentIssue">APP-1</a> A &amp; B</p></td>
<td><span class="jira-issue-status-lozenge-done">Eee</span></td><td>One *two*
<br/> three</td></tr></table><table><tr><td>A footer</td></tr></table></body></html>"""


def test_jiras_excel_export(threads_of):
    (thread,) = threads_of(JIRA_EXCEL, "jira.xls")
    assert (thread.id, thread.title, thread.body, thread.markup) == ("APP-2", "A & B", "One *two*\nthree", Markup.JIRA)
    assert (thread.url, thread.is_closed) == ("https://j.example/browse/APP-2", True)


def test_azure_devops(threads_of):
    (thread,) = threads_of(
        "ID,Work Item Type,Title 1,Title 2,State,Created Date,Description,Repro Steps,Tags\n"
        '7,Bug,,Crash,Removed,2/13/2026 1:04:23 PM,,"<div>Click <b>Save</b></div>",a; b\n'
    )
    assert (thread.title, thread.body, thread.labels) == ("Crash", "Click **Save**", ("Bug", "a", "b"))
    assert (thread.created_at, thread.is_closed) == ("2026-02-13T13:04:23", True)


def test_linear_states(threads_of):
    threads = threads_of("ID,Title,Status,Completed,Canceled\nA-1,a,Canceled,,\nA-2,b,Live,2024-01-01,\nA-3,c,QA,,\n")
    assert [(t.is_closed, t.state_reason) for t in threads] == [(True, "canceled"), (True, "live"), (False, None)]


def test_reviews_have_a_project_no_votes_and_stable_ids(threads_of, tally):
    rows = [
        ["App", "User", "Star Rating", "Review", "Reply"],
        ["N", "a", "5", "Good", "Ta"],
        ["N", "b", "5", "Good", ""],
    ]
    first, second = threads_of(table([*rows, ["N", "c", "1", "", ""]]))
    assert (first.project, first.body, first.reactions, first.comments) == ("N", "Good", None, ())
    assert tally.skips() == "1 reply to a review, 1 row with no text"
    assert first.id != second.id == threads_of(table(rows[::2]))[0].id


def test_one_column_keeps_its_commas(threads_of):
    assert [t.body for t in threads_of("Feedback\nTabs, please\nZoom, too\n", "a.csv")] == ["Tabs, please", "Zoom, too"]


@pytest.mark.parametrize(
    ("last", "hints", "first"),
    [
        ("25/04/2024", {}, "2024-04-03"),
        ("04/25/2024", {}, "2024-03-04"),
        ("05/06/2024", {"date_order": "mdy"}, "2024-03-04"),
        ("05/06/2024", {}, "03/04/2024"),
    ],
)
def test_the_whole_column_tells_the_order_of_day_and_month(threads_of, tally, last, hints, first):
    rows = [["Title", "Date"], *([f"t{n}", "03/04/2024"] for n in range(200)), ["t200", last], ["t201", "03/04/2024"]]
    threads = threads_of(table(rows), **hints)
    assert [thread.title for thread in threads] == [f"t{n}" for n in range(202)]
    assert threads[0].created_at == threads[-1].created_at == first
    assert any("--date-order" in warning for warning in tally.warnings) == ("/" in first)


UNCLEAR = "Ask,Our answer\nPlease add tabs to the editor,We will look at it next year\n"


def test_unclear_columns_can_be_named(threads_of):
    assert threads_of(UNCLEAR, "a.csv")[0].comments == (Post(body="We will look at it next year"),)
    (thread,) = threads_of(UNCLEAR, body_column="ask")
    assert (thread.title, thread.body) == (None, "Please add tabs to the editor")
    with pytest.raises(ThreadsiftError, match=r"no column 'Wish'.*Our answer"):
        threads_of(UNCLEAR, "a.csv", title_column="Wish")


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('Title,Body\na,b\nc,"cut\nsho', "line 3.*cut short"),
        ("Title,Body\na,b\nc,one, two\n", "line 3.*3 cells"),
        ("a,b\n1,2\n", "no column or key is plainly"),
        (JIRA_EXCEL[:-90], "line 5.*cut short"),
        (workbook(Issues=ROWS)[:-40], "cut short or damaged"),
    ],
    ids=range(5),
)
def test_a_bad_table_is_refused(threads_of, content, cause):
    with pytest.raises(ThreadsiftError, match=cause):
        threads_of(content, "a.csv")


def test_sheets_are_one_project(threads_of, tally):
    threads = threads_of(workbook(Web=ROWS[:2], Sums=[["a", "b"], ["1", "2"]], May=[ROWS[0], ["1", *ROWS[2][1:]]]))
    assert [(thread.project, thread.id) for thread in threads] == [(None, "1"), (None, "May:1")]
    assert "sheet 'Sums'" in tally.warnings[0]


@pytest.mark.parametrize("header", ["N°;Commentaire", "番号;内容", "序号;内容"])
def test_a_number_column_in_another_language_gives_the_ids(tmp_path, header):
    (path := tmp_path / "wishes.csv").write_text(f"{header}\n7;Add a dark mode.\n9;Add tables.\n", encoding="utf-8")
    assert [thread.id for thread in read(path)] == ["7", "9"]
