"""Leaves of a mail what its sender wrote: no quotes, signature or list footer."""

import re

_WROTE = (
    r"wrote|writes|said|schrieb|a écrit|escribió|escreveu|ha scritto|schreef|skrev|napisał\S*|napsal\S*"
    r"|пишет|написал\S*|写道"
)
_FROM = r"(?:From|Von|De|Da|Van|От|发件人|差出人) ?[:：]"
_SENT = r"(?:Sent|Date|To|Gesendet|Datum|Envoyé|Enviado(?: el)?|Inviato|Verzonden|Отправлено|发送时间|送信日時) ?[:：]"
# Nothing from here on is the sender's.
_TAIL = re.compile(
    r"^(?:-{5,} ?next part ?-{5,}"
    r"|-{2,} ?(?:Original Message|Ursprüngliche Nachricht|Message d'origine|Mensaje original|原始邮件) ?-{2,}"
    rf"|(?:_{{10,}}+\n+)?\**{_FROM}.*\n(?:.*\n){{0,2}}\**{_SENT}.*\n(?:.*\n){{0,6}}\**(?:Subject|Betreff|Objet|Asunto|Assunto|Oggetto|Onderwerp|Тема|主题|件名)"
    r"|[-_]{20,}+\n(?:.*mailing list *\n|To unsubscribe))",
    re.MULTILINE | re.IGNORECASE,
)
_SIGNATURE_MARK = re.compile(r"--[ \xa0?]{0,2}")
_PHONE_SIGNATURE = re.compile(
    r"(?:Sent from (?:my|Mail for)|Get Outlook for|Envoyé de mon|Von meinem \w+ gesendet).{0,40}"
)
_ATTRIBUTION = re.compile(
    rf"^(?=.*[:：]$).*?(?:{_WROTE})\b.|(?:{_WROTE})[:：]?$|^(?>.*?\d:\d\d)(?>.*?(?:@| at )).*> ?:$"
)
_OPENS_AN_ATTRIBUTION = re.compile(r"(?:On|Le|Am|El|Em|Il|Op|Den|W dniu|在) .*\d|\d{4}-\d\d-\d\d \d")
_DATED_ATTRIBUTION = re.compile(
    r"^On (?>.{0,40}\d:\d\d)(?:.{0,320} |.{0,160}+\n(?:.{0,160} )?)wrote:[ \t]*+$", re.MULTILINE
)
_QUOTED_OR_CUT = re.compile(r"\s*+(?:[>|\[(<]|\.\.)")
_QUOTED = re.compile(r" {0,4}>")
_PROMPT = re.compile(r" {0,4}>>> \S")  # Python's, unless other quotes stand beside it
_LONGEST_SIGNATURE = 12
_LONGEST_LINE = 300


def own_words(body: str) -> str:
    if (tail := _TAIL.search(body)) and body[: tail.start()].strip():  # a bare forward is all that its sender says
        body = body[: tail.start()]
    if attribution := _DATED_ATTRIBUTION.search(body):
        # Some programs put the mail that is answered under the answer, with no marks at all.
        above, below = body[: attribution.start()], body[attribution.end() : attribution.end() + _LONGEST_LINE]
        if not _QUOTED_OR_CUT.match(below) and above.strip() and "\n>" not in above:
            body = above
    body = _DATED_ATTRIBUTION.sub("", body)
    kept: list[str] = []
    may_end_in_attribution = False  # to look again for each quoted line would take quadratic time
    for paragraph in re.split(r"\n[ \t]*+\n", body):
        lines = paragraph.split("\n")
        quotes = [line for line in lines if _QUOTED.match(line)]
        is_session = all(map(_PROMPT.match, quotes)) and len(quotes) < len(lines) and _PROMPT.match(lines[0])
        for line in lines:
            if _QUOTED.match(line) and not is_session:
                may_end_in_attribution = may_end_in_attribution and _drop_attribution(kept)
                kept.append("")
            elif not _PHONE_SIGNATURE.fullmatch(line.strip()):
                kept.append(line)
                may_end_in_attribution |= bool(line.strip())
        kept.append("")
    return re.sub(r"\n{3,}", "\n\n", "\n".join(line.rstrip() for line in _without_signature(kept))).strip("\n")


def _drop_attribution(lines: list[str]) -> bool:
    """Remove "On Monday, Kim wrote:" from the end, though it be wrapped over several lines. True if it was there."""
    while lines and not lines[-1].strip():
        lines.pop()
    for count in (1, 2, 3):
        last = [line.strip()[:_LONGEST_LINE] for line in lines[-count:]]
        if last and all(last) and _OPENS_AN_ATTRIBUTION.match(last[0]) and _ATTRIBUTION.search(" ".join(last)):
            del lines[-count:]
            return True
    if lines and re.search(rf"(?:{_WROTE}) ?[:：]$", lines[-1].rstrip()[-40:]) and ". " not in lines[-1][:-40]:
        lines.pop()
        return True
    return False


def _without_signature(lines: list[str]) -> list[str]:
    written_below = 0
    end = len(lines)
    for index in reversed(range(len(lines))):
        # "-- " is the standard mark. People also put a bare "--" between paragraphs.
        if lines[index] == "-- " or (_SIGNATURE_MARK.fullmatch(lines[index]) and written_below <= _LONGEST_SIGNATURE):
            end = index
        written_below += bool(lines[index].strip())
    return lines[:end]
