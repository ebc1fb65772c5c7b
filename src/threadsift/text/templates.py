"""Recognises the words that issue templates, mail programs and trackers put among a writer's own."""

import re

_SECTION_NAME = re.compile(
    r"(?:(?:the|a|my|your|issue|bug|feature|problem|detailed|brief|short|additional|other|possible|proposed"
    r"|suggested|expected|actual|current|observed|desired|relevant|system|test|error) ){0,2}"
    r"(?:description|summary|behaviou?r|results?|output|outcome|context|information|info|details|solutions?"
    r"|alternatives?(?: considered)?|motivation|use[ -]?cases?|environment|screenshots?|logs?|notes?|problem"
    r"|request|report|proposal|background|workarounds?|question|expected|actual|reproduction|stack ?trace"
    r"|acceptance criteria|scenario|related issues?"
    r"|(?:steps |how )?to (?:reproduce|replicate)(?: (?:the|this) \w+)?|(?:repro\w* )?steps)"
    r"|describe (?:the|your|alternatives)(?: (?:\w+ )?(?:bug|issue|problem|feature|solution|request|behaviou?r))?"
    r"(?: you\S* (?:would |have )?\w+)?"
    r"|is your (?:feature|enhancement) request related to a problem\?(?: please describe)?"
    r"|what (?:is the (?:current|expected) behaviou?r|did you (?:do|expect(?: to \w+)?|see instead)"
    r"|(?:actually )?happened|(?:you|i) expected(?: to happen)?|steps will reproduce the problem)"
    r"|do you want to request a feature or report a bug",
    re.IGNORECASE,
)

_BOILERPLATE = re.compile(
    r"(?:no response|n/?a|none)\.?$"
    r"|a (?:clear|brief|concise|short)(?: and \w+|, \w+)? description of (?:what|any|the \w+\.?$)"
    r"|ex\. i'm always frustrated when \[|add any other (?:context|information)|if applicable, (?:add|please)"
    r"|(?:go to|click on|scroll down to) '\.{3,4}'|see error$|[\w ]{1,20}: ?\[e\.g\."
    r"|(?:please )?(?:fill (?:in|out)|complete|do not (?:modify|delete|remove)) (?:the|this) "
    r"(?:following information|template|form below)"
    r"|before (?:you )?(?:open|submit|fil|creat|post|report)\w* (?:an?|this|your) (?:new )?(?:issue|bug|pull)"
    r"[^.]{0,40}please|for guidance on contributing"
    r"|please (?:read|see|check) [^.]{0,60}before (?:open|submitt)ing (?:an?|your) (?:new )?(?:issue|pull)"
    r"|please make sure that this is a|as per our github policy|original (?:issue|author|owner)\b.{0,20}: http"
    r"|(?:this|the) issue tracker is (?:only |not )?for|(?-i:name|about|assignees|labels): "
    r"|(?:on .{5,160}|.{1,80}<[^\s<@]++@\S{1,300}> ?)wrote:$|\(in reply to .{0,80}comment #?\d+\)$"
    r"|sent from my [\w ]{1,20}\.?$|reply to this email directly|you are receiving this because"
    r"|originally posted by .{1,60} (?:in|\w+ \d+, \d{4})|created (?:an )?attachment \d+",
    re.IGNORECASE,
)

# A template's checklist holds pledges and choices. The writer's own holds things to do.
_OWN_TASK = re.compile(r"(?:add|allow|enable|expose|implement|let|show|support)(?: \S+){2}", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(?:I|[Ww]e|[Mm]y|[Oo]ur|[Ww]ould be|[Pp]lease (?:add|support|allow|make))\b")
_INSTRUCTION = re.compile(r"please (?:describe|provide)|if |describe |(?:what|how)(?: \S+){1,6}$", re.IGNORECASE)
_LONGEST_HEADING_WORDS = 16

_PREFIX_WORD = (
    r"(?:new )?(?:bug|feature|feat|enhancement|improvement|question|proposal|suggestion|idea|request|rfe|rfc"
    r"|fr|issue|help|support|docs?|documentation|chore|task|fix|discussion)s?(?:[ _-]?(?:request|report|idea))?"
)
_TITLE_PREFIX = re.compile(
    rf"(?:[^\w\[(]{{0,4}}(?:[\[(【]\W{{0,3}}{_PREFIX_WORD}\s?[\])】][:：-]?|{_PREFIX_WORD}\s?(?:[:：\])]|-\s))\s*)+",
    re.IGNORECASE,
)


def is_section_name(text: str) -> bool:
    """Whether a line is a well-known heading, even with no markup to say so."""
    return len(text) < 90 and _SECTION_NAME.fullmatch(text.rstrip(" :.?")) is not None


def is_boilerplate(text: str) -> bool:
    return _BOILERPLATE.match(text) is not None


def is_own_task(checklist_item: str) -> bool:
    return _OWN_TASK.match(checklist_item) is not None


def is_stressed_prose(text: str) -> bool:
    """Whether a line that is set like a heading is the writer's own statement."""
    if is_section_name(text) or text.endswith(":") or "?" in text or _INSTRUCTION.match(text):
        return False
    words = len(text.split())
    return words > _LONGEST_HEADING_WORDS or (words >= 3 and _FIRST_PERSON.search(text) is not None)


def without_prefix(title: str) -> str:
    """A title less a leading tag that names its kind, such as "[Feature]" or "Bug:"."""
    prefix = _TITLE_PREFIX.match(title)
    return title[prefix.end() :] if prefix else title
