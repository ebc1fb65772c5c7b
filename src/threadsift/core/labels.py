"""The label sets. docs/labels.md defines each label."""

from enum import StrEnum


class Kind(StrEnum):
    FEATURE = "feature"
    BUG = "bug"
    QUESTION = "question"
    OTHER = "other"


class Role(StrEnum):
    INTENT = "intent"
    BENEFIT = "benefit"
    DRAWBACK = "drawback"
    CURRENT_BEHAVIOR = "current_behavior"
    EXAMPLE = "example"
    EXPLANATION = "explanation"
    TRIVIA = "trivia"


class InfoType(StrEnum):
    EXPECTED_BEHAVIOR = "expected_behavior"
    MOTIVATION = "motivation"
    OBSERVED_BUG_BEHAVIOR = "observed_bug_behavior"
    BUG_REPRODUCTION = "bug_reproduction"
    INVESTIGATION = "investigation"
    SOLUTION_DISCUSSION = "solution_discussion"
    WORKAROUND = "workaround"
    USAGE = "usage"
    NEW_ISSUE_OR_REQUEST = "new_issue_or_request"
    TASK_PROGRESS = "task_progress"
    CONTRIBUTION = "contribution"
    ACTION_ON_ISSUE = "action_on_issue"
    SOCIAL = "social"


class CardLine(StrEnum):
    """What a sentence can be on a card. It may be several, or none."""

    ASK = "ask"
    REASON = "reason"
    VOICE = "voice"
    STATUS = "status"
    WORKAROUND = "workaround"
    BURIED = "buried"
    OFFER = "offer"


class Outcome(StrEnum):
    DELIVERED = "delivered"
    EXISTS = "exists"
    PLANNED = "planned"
    DECLINED = "declined"
    DUPLICATE = "duplicate"


class Markup(StrEnum):
    MARKDOWN = "markdown"
    JIRA = "jira"
    PLAIN = "plain"


LABELS = {"kind": list(map(str, Kind)), "role": list(map(str, Role)), "info_type": list(map(str, InfoType))}
"""By task, in the order of a model's outputs."""
