"""The GraphQL queries. Pages are small, because GitHub gives a query ten seconds."""

from collections.abc import Iterable

_POST = """
    body url createdAt authorAssociation upvoteCount
    author { __typename login }
    reactionGroups { content reactors { totalCount } }
"""
_MORE = "pageInfo { hasNextPage endCursor }"
_COMMENT = f"{_POST} isMinimized minimizedReason"
_COMMENTS = f"{_MORE} nodes {{ id {_COMMENT} replies(first: $replies) {{ {_MORE} nodes {{ {_COMMENT} }} }} }}"
_DISCUSSION = f"""
    __typename number title closed closedAt stateReason updatedAt {_POST}
    category {{ name }}
    labels(first: 100) {{ nodes {{ name }} }}
"""

REPOSITORY = """
query Repository($owner: String!, $name: String!, $category: String!, $hasCategory: Boolean!) {
    repository(owner: $owner, name: $name) {
        id nameWithOwner url hasDiscussionsEnabled
        discussionCategory(slug: $category) @include(if: $hasCategory) { id }
    }
}"""

DISCUSSIONS = f"""
query Discussions(
    $owner: String!, $name: String!, $category: ID, $states: [DiscussionState!], $after: String,
    $first: Int!, $comments: Int!, $replies: Int!
) {{
    repository(owner: $owner, name: $name) {{
        discussions(
            first: $first, after: $after, categoryId: $category, states: $states,
            orderBy: {{field: UPDATED_AT, direction: DESC}}
        ) {{
            totalCount {_MORE} nodes {{ {_DISCUSSION} comments(first: $comments) {{ {_COMMENTS} }} }}
        }}
    }}
}}"""

DISCUSSION = f"""
query Discussion($owner: String!, $name: String!, $number: Int!, $after: String, $comments: Int!, $replies: Int!) {{
    repository(owner: $owner, name: $name) {{
        discussion(number: $number) {{ {_DISCUSSION} comments(first: $comments, after: $after) {{ {_COMMENTS} }} }}
    }}
}}"""

REPLIES = f"""
query Replies($id: ID!, $after: String, $replies: Int!) {{
    node(id: $id) {{
        ... on DiscussionComment {{ replies(first: $replies, after: $after) {{ {_MORE} nodes {{ {_COMMENT} }} }} }}
    }}
}}"""


def links(numbers: Iterable[str]) -> str:
    """What REST does not say of issues. Each answers to "i" and its number."""
    issues = " ".join(f"i{int(number)}: issue(number: {int(number)}) {{ ...links }}" for number in numbers)
    return f"""
    query Links($owner: String!, $name: String!) {{ repository(owner: $owner, name: $name) {{ {issues} }} }}
    fragment links on Issue {{ duplicateOf {{ url }} closedByPullRequestsReferences(first: 1) {{ nodes {{ url }} }} }}
    """
