"""The GraphQL queries for discussions. Pages are small, because GitHub gives a query ten seconds."""

_POST = """
    body url createdAt authorAssociation upvoteCount
    author { __typename login }
    reactionGroups { content reactors { totalCount } }
"""
_MORE = "pageInfo { hasNextPage endCursor }"
_COMMENTS = f"{_MORE} nodes {{ id {_POST} replies(first: 10) {{ {_MORE} nodes {{ {_POST} }} }} }}"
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
query Discussions($owner: String!, $name: String!, $category: ID, $states: [DiscussionState!], $after: String) {{
    repository(owner: $owner, name: $name) {{
        discussions(
            first: 25, after: $after, categoryId: $category, states: $states,
            orderBy: {{field: UPDATED_AT, direction: DESC}}
        ) {{
            totalCount {_MORE} nodes {{ {_DISCUSSION} comments(first: 20) {{ {_COMMENTS} }} }}
        }}
    }}
}}"""

DISCUSSION = f"""
query Discussion($owner: String!, $name: String!, $number: Int!, $after: String) {{
    repository(owner: $owner, name: $name) {{
        discussion(number: $number) {{ {_DISCUSSION} comments(first: 100, after: $after) {{ {_COMMENTS} }} }}
    }}
}}"""

REPLIES = f"""
query Replies($id: ID!, $after: String) {{
    node(id: $id) {{
        ... on DiscussionComment {{ replies(first: 100, after: $after) {{ {_MORE} nodes {{ {_POST} }} }} }}
    }}
}}"""
