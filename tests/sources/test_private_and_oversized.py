"""What a source hides stays out, and what would not fit in memory is refused."""

import gzip
import io
import zipfile

import openpyxl
import pytest
import xlwt

from tests.sources.test_table_exports import table, workbook
from threadsift import ThreadsiftError, read
from threadsift.sources import Hints

ROWS = [["Title", "Notes", "Description"], ["Tabs", "SECRET one", "Add tabs."], ["SECRET two", "", "SECRET"]]


def xlsx(rows):
    book = openpyxl.Workbook()
    for row in [[], *rows]:
        book.active.append([None, *row])
    book.active.column_dimensions["C"].hidden = book.active.row_dimensions[4].hidden = True
    book.save(content := io.BytesIO())
    return content.getvalue()


def xls(rows):
    sheet = (book := xlwt.Workbook()).add_sheet("S")
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            sheet.write(y, x, cell)
    sheet.col(1).hidden = sheet.row(2).hidden = True
    book.save(content := io.BytesIO())
    return content.getvalue()


def zipped(members):
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as file:
        for name, text in members.items():
            file.writestr(name, text)
    return content.getvalue()


def ods(rows, repeats=1):
    hidden = ' table:visibility="collapse"'
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    marks = ["", f' table:number-rows-repeated="{repeats}"', hidden]
    xml = f"<table:table-column/><table:table-column{hidden}/>" + "".join(
        f"<table:table-row{mark}>{''.join(map(cell.format, row))}</table:table-row>"
        for mark, row in zip(marks, rows, strict=False)
    )
    content = f'<office:document-content><table:table table:name="S">{xml}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


@pytest.mark.parametrize("written", [xlsx, xls, ods])
def test_hidden_rows_and_columns(threads_of, tally, written):
    assert [(t.title, t.body, t.comments) for t in threads_of(written(ROWS))] == [("Tabs", "Add tabs.", ())]
    assert tally.skips() == "2 hidden sheets, rows or columns"
    first, second = threads_of(written(ROWS), include_private=True)
    assert (first.comments[0].body, second.title) == ("SECRET one", "SECRET two")


def test_a_hidden_column_still_marks_rows_as_confidential(threads_of):
    assert threads_of(xlsx([["Title", "Confidential"], ["SECRET", "Yes"]])) == []


@pytest.mark.parametrize(
    ("name", "hidden", "shown"),
    [
        ("Confidential", "Yes", "No"),
        ("is_private", True, False),
        ("Security Level", "Staff", ""),
        ("Visibility", "Internal", "Public"),
        ("is_public", False, True),
        ("Is private?", "Yes", "No"),
        ("Confidential", "Confidential", ""),
        ("Confidentiel", "Oui", "Non"),
        ("Vertraulich", "WAHR", "FALSCH"),
        ("Access", "Restricted", "Everyone"),
        ("permittedGroup", "developers", "All Users"),
        ("Idea visibility", "Not visible in portals", "Visible to all"),
    ],
)
@pytest.mark.parametrize("form", ["table", "json"])
def test_rows_that_are_marked(threads_of, tally, name, hidden, shown, form):
    rows = [["title", "body", name], ["SECRET", "SECRET", hidden], ["Tabs", "Add tabs.", shown]]
    content = table(rows) if form == "table" else [dict(zip(rows[0], row, strict=True)) for row in rows[1:]]
    assert ([t.title for t in threads_of(content)], tally.skips()) == (["Tabs"], "1 private thread")
    assert len(threads_of(content, include_private=True)) == 2


def test_redmines_private_issue_is_left_out(threads_of):
    assert [t.id for t in threads_of("#,Tracker,Subject,Private\n4,Bug,SECRET,Yes\n5,Bug,Tabs,No\n")] == ["5"]


def test_a_mark_that_first_comes_far_down(threads_of):
    rows = [["Title", "Confidential"], *([f"Wish {n}", ""] for n in range(80)), ["SECRET", "Yes"]]
    assert [t.title for t in threads_of(table(rows))] == [f"Wish {n}" for n in range(80)]


@pytest.mark.parametrize(("name", "value"), [("Time sensitive", "Yes"), ("Access", "Admin"), ("Privacy", "No")])
def test_what_only_looks_like_a_mark(threads_of, name, value):
    assert len(threads_of(table([["title", "body", name], ["Tabs", "Add tabs.", value]]))) == 1


@pytest.mark.parametrize("name", ["Interne Notiz", "Notas internas", "Remarks (not public)", "社内メモ", "Sales notes"])
def test_the_teams_notes_do_not_join_the_text(threads_of, name):
    rows = [["Title", "Why", name], ["Tabs", "I keep many lists open at once.", "SECRET has not paid us since March."]]
    assert [(t.body, t.comments) for t in threads_of(table(rows))] == [("I keep many lists open at once.", ())]


@pytest.mark.parametrize(("name", "hidden", "shown"), [("Comment is internal", "y", "n"), ("comment_public", "0", "1")])
def test_a_comments_mark_hides_the_comment_alone(threads_of, tally, name, hidden, shown):
    rows = [["id", "title", "body", "comment", name], [1, "Tabs", "Add tabs.", "SECRET", hidden]]
    rows += [[1, "Tabs", "Add tabs.", "Me too", shown], [2, "Maps", "Add maps.", "SECRET", hidden]]
    assert [[c.body for c in t.comments] for t in threads_of(table(rows))] == [["Me too"], []]
    assert tally.skips() == "2 private comments"


def test_the_further_rows_of_a_private_thread(threads_of):
    rows = "Ticket,Subject,Message,From,Private\n1,SECRET,SECRET,ann,Yes\n1,,SECRET too,bo,\n2,Tabs,Add tabs.,cy,No\n"
    assert [t.title for t in threads_of(rows)] == ["Tabs"]


@pytest.mark.parametrize("mark", [{"visibility": "internal"}, {"type": "private_note"}, {"isInternal": "Yes"}])
def test_marks_on_a_records_comments(threads_of, mark):
    (thread,) = threads_of([{"title": "Tabs", "votes": 1, "comments": [{"body": "SECRET", **mark}, {"body": "Yes"}]}])
    assert [comment.body for comment in thread.comments] == ["Yes"]


def test_a_long_list_of_users_is_no_export(write, tmp_path):
    write(table([["Name", "Notes"], *([f"User {n}", "SECRET is often late to pay"] for n in range(70))]), "a/users.csv")
    write("Title,Votes\nTabs,3\n", "a/ideas.csv")
    assert [t.title for t in read(tmp_path / "a")] == ["Tabs"]


def test_thunderbirds_deleted_mail_and_a_bare_address(threads_of, tally):
    mail = "From \nX-Mozilla-Status: {}\nFrom: ann@example.org\nSubject: {}\n\nPlease add it.\n\n"
    (thread,) = threads_of(mail.format("0009", "SECRET") + mail.format("0001", "Tabs"))
    assert (thread.title, thread.author[:5], tally.skips()) == ("Tabs", "ann (", "1 deleted post")


def test_the_comments_of_a_confidential_issue_do_not_become_threads(write):
    issues = write("ID,Title,Confidential\n1,SECRET,Yes\n2,Tabs,No\n", "issues.csv")
    assert [t.title for t in read(issues, write("Issue ID,Comment\n1,SECRET too\n", "comments.csv"))] == ["Tabs"]


@pytest.mark.parametrize("source", ["slack", "slack/dxyz", "slack.zip"])
def test_slacks_lists_say_what_is_private(write, tmp_path, source):
    def day(text):
        return [{"type": "message", "user": "U1", "ts": "1700000000.1", "text": text}]

    files = {f"{folder}/2023-11-14.json": day("SECRET") for folder in ("dxyz", "DABCDEFGH", "trio")}
    files |= {"dms.json": [{"id": "dxyz", "members": []}], "mpims.json": [{"id": "G1", "name": "trio", "members": []}]}
    files |= {"channels.json": [{"name": "DESIGNERS", "members": []}], "DESIGNERS/2023-11-14.json": day("Tabs")}
    write(zipped({name: write(records, f"slack/{name}").read_text() for name, records in files.items()}), "slack.zip")
    assert [thread.body for thread in read(tmp_path / source)] == ([] if source.endswith("z") else ["Tabs"])
    assert "SECRET" in [thread.body for thread in read(tmp_path / source, hints=Hints(include_private=True))]


def with_one_long_text_in_many_cells():
    with zipfile.ZipFile(io.BytesIO(workbook(S=[["Title"]]))) as book:
        members = {name: book.read(name) for name in book.namelist()}
    cells = '<row><c t="s"><v>0</v></c></row>' * 1000
    members["xl/sharedStrings.xml"] = f"<sst><si><t>{'a' * 1_000_000}</t></si></sst>"
    return zipped(members | {"xl/worksheets/S.xml": f"<worksheet><sheetData>{cells}</sheetData></worksheet>"})


@pytest.mark.parametrize(
    ("content", "limit"),
    [
        (lambda: gzip.compress(b"Title,Body\n" + b"a,b\n" * 5_000_000), "200 times its size"),
        (lambda: zipped({"a.json": b"[" + b" " * 20_000_000}), "200 times its size"),
        (lambda: ods(ROWS, repeats=9_000_000), "10,000,000 cells"),
        (lambda: ods([ROWS[0], ["a" * 10_000]], repeats=100_000), "200,000,000 characters"),
        (with_one_long_text_in_many_cells, "200,000,000 characters"),
    ],
)
def test_a_small_file_that_unpacks_to_a_huge_one_is_refused_before_any_thread(write, content, limit):
    with pytest.raises(ThreadsiftError, match=limit):
        next(read(write(content())))


def test_jiras_logins_may_be_addresses(threads_of):
    comments = '<comments><comment author="bo@example.org">Yes</comment></comments>'
    (thread,) = threads_of(f"<rss><item><key>A-1</key><reporter>ann@example.org</reporter>{comments}</item></rss>")
    assert (thread.author[:5], thread.comments[0].author[:4]) == ("ann (", "bo (")


def test_an_older_export_does_not_give_away_what_has_become_private(write):
    old, new = (f"ID,Title,Confidential\n1,SECRET,{mark}\n2,Tabs,No\n" for mark in ("No", "Yes"))
    assert [t.title for t in read(write(old, "a.csv"), write(new, "b.csv"))] == ["Tabs"]


def test_a_backups_advisories_and_gists_are_no_threads(write, tmp_path):
    write({"ghsa_id": "GHSA-1", "summary": "SECRET", "description": "SECRET", "state": "draft"}, "a/advisory.json")
    write({"git_pull_url": "x", "description": "SECRET notes on my setup", "created_at": "2024-01-01"}, "a/gist.json")
    write({"number": 1, "title": "Tabs", "body": "Add tabs."}, "a/1.json")
    assert [t.title for t in read(tmp_path / "a")] == ["Tabs"]
