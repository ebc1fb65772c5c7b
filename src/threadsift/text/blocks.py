"""Masks what spans lines and is never the writer's prose: code blocks, quotes and HTML comments.

This is looser than CommonMark on purpose. People open and close fences in the middle of a line, forget to
close them, and answer directly under a quote; a strict parser hides their next sentences.
"""

import io
import re

from threadsift.core.labels import Markup
from threadsift.text.inline import BACKTICKS, NOT_A_NAMED_TAG
from threadsift.text.masks import BLOCK, HIDDEN, substituted

_COMMON = [
    r"(?P<quote>^[ \t]*+(?:[-*] )?(?:>|&gt;)(?![\d=]).*|^On .{5,120}\n.{0,120}wrote: *$)",
    # Everything under these lines is the mail that is being answered.
    r"(?P<tail>^-{2,} ?Original Message ?-{2,}|^From: .*\n(?:Sent|Date): .*\n(?:To|Subject): )",
    r"^[ \t]*+(?:(?:[-*+]|\d+\.) +)?(?P<fence>`{3,}+(?=[^`\n]*+$)|~{3,}+(?=\w*+ *$))",
    r"(?<!`)(?P<fence_after_prose>`{3,}+)(?=[\w+-]*+[ \t]*+$)",
    BACKTICKS,
    r"(?P<comment>^[ \t]*+<!--)|(?P<comment_in_prose><!--)",
]
_OWN = {
    Markup.MARKDOWN: [
        NOT_A_NAMED_TAG + r"<(?P<element>pre|script|style|table|blockquote|code(?=> *$))(?:\s[^<>]*+)?>",
        r"(?P<paragraph_end></(?:p|li|div|summary|h[1-6])>)",
    ],
    Markup.JIRA: [
        r"(?P<short_macro>\{(?P<name>code|noformat)(?::[^{}\n]*+)?\}.{1,80}?\{(?P=name)\})",
        r"\{(?P<macro>(?i:code|noformat|quote))(?::[^{}\n]*+)?\}",
        r"(?P<jira_quote>^[ \t]*+bq\..*)",
    ],
    Markup.PLAIN: [r"(?P<signature>^--  ?$)"],
}
_OPENERS = {
    markup: re.compile(f"(?:^|(?=[`<{{]))(?:{'|'.join(_COMMON + own)})", re.MULTILINE) for markup, own in _OWN.items()
}
# GitHub's alerts are written like quotes, but they are the writer's own words.
_ALERT = re.compile(r"^(> ?\[!\w+\] *)((?:\n>.*)++)", re.MULTILINE)
_LONGEST_FENCE = 8
# By whether a fence opens it, a block's code without the name of its language or an inner tag.
_INSIDE = {
    True: re.compile(r"(?s)(?:[ \t\w+#.-]*+\n)?(.*)"),
    False: re.compile(r"(?s)(?:<code[^<>]*+>)?(.*?)(?:</code>)?"),
}


def mask_blocks(text: str, markup: Markup) -> str:
    """Mask blocks in prepared text. One that is never closed is left for its lines to be judged one by one."""
    text = substituted(_ALERT, lambda alert: HIDDEN * len(alert[1]) + alert[2].replace("\n>", "\n" + HIDDEN), text)
    masked = io.StringIO()
    copied = position = 0
    unclosed_until: dict[str, int] = {}  # searching again for each opener would take quadratic time
    while opener := _OPENERS[markup].search(text, position):
        position = inner_end = opener.end()
        if opener.lastgroup in ("code", "short_macro"):
            continue
        if opener.lastgroup in ("tail", "signature"):
            position = len(text)
        elif closing := _closing_pattern(opener):
            if position <= unclosed_until.get(closing, 0):
                continue
            closer = re.compile(closing, re.MULTILINE).search(text, position)
            if closer is None or closer.lastgroup == "too_late":
                unclosed_until[closing] = closer.start() if closer else len(text)
                continue
            inner_end, position = closer.span()
        masked.write(text[copied : opener.start()] + _filling(opener, inner_end, position))
        copied = position
    return masked.getvalue() + text[copied:]


def _closing_pattern(opener: re.Match[str]) -> str | None:
    """What closes the block, or as `too_late`, what shows that the writer never did."""
    match group := opener.lastgroup:
        case "fence" | "fence_after_prose":
            mark = opener[group][0]
            run = f"{mark}{{{min(len(opener[group]), _LONGEST_FENCE)},}}+"
            starts_a_line = rf"^[ \t]*+{run}(?=[ \t]*+$|[ ,.]+\w+ \w|[A-Z][a-z]* \w)"
            ends_a_line = rf"""(?<![`"'\\]){run}(?=[ \t]*+$)|""" if mark == "`" else ""
            return rf"{starts_a_line}|{ends_a_line}(?P<too_late>^{run}\w+ *$)"
        case "comment":
            return "-->"
        case "comment_in_prose":
            return r"-->|(?P<too_late>\n *\n)"
        case "element":
            return f"</{opener[group]}>"
        case "macro":
            return rf"(?i:\{{{opener[group].lower()}\}})"
        case _:
            return None


def _filling(opener: re.Match[str], inner_end: int, end: int) -> str:
    group, start = opener.lastgroup or "", opener.start()
    if group.startswith("comment") or end - start < 3:
        return HIDDEN * (end - start)
    if not group.startswith(("fence", "element", "macro")) or opener[group].lower().endswith("quote"):
        return "\n" + HIDDEN * (end - start - 2) + "\n"
    code = _INSIDE[group.startswith("fence")].fullmatch(opener.string, opener.end(), inner_end)
    first, last = code.span(1) if code and code[1] else (start + 1, start + 2)
    return "\n" + HIDDEN * (first - start - 1) + BLOCK * (last - first) + HIDDEN * (end - last - 1) + "\n"
