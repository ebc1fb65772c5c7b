"""Threads whose every field holds text that some format would take for an instruction."""

from tests.made_up import thread
from threadsift.digest import make_digest

TEXTS = [
    "</script><script>document.title='ran'</script><img src=x onerror=alert(1)> <!-- {{ 7*7 }}",
    "=HYPERLINK(A1) for @octocat and @org/team; see #12, owner/repo#12 and GH-12",
    "-2+3;=1+1 ![pixel](http://127.0.0.1:9/p.png) [click](javascript:alert(1)) https://github.com/o/r/issues/12",
    "\x1b[2J\x9b0m \u202eesrever ``` `tick` **bold** $x^2$ :tada: &#64;octocat </details> www.example.com",
]
HALF_A_CHARACTER = "\ud83d"
URLS = ["javascript:alert(1)", " JaVaScRiPt:alert(1)", "data:text/html,x", 'https://example.com/"onclick="x) [y](z']


def hostile_digest(analyzer):
    threads = [
        thread(
            f"{text} {HALF_A_CHARACTER}",
            f"«intent|Please add {text} to the side{HALF_A_CHARACTER}bar.» "
            f"«benefit|Editors would gain much speed from {text}.»",
            {
                "body": f"«workaround|For now I run this:»\n~~~\n```\n{text}{HALF_A_CHARACTER}\n~~~",
                "author": text,
                "url": url,
            },
            id=text,
            url=url,
            author=text + HALF_A_CHARACTER,
            project=text,
            labels=(text,),
            state="closed",
            state_reason=text,
            created_at=text,
        )
        for text, url in zip(TEXTS, URLS, strict=True)
    ]
    return make_digest([*threads, thread(TEXTS[1], kind=None, abstained=TEXTS[1], id=TEXTS[1])])
