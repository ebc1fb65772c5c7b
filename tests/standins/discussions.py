"""GitHub's GraphQL API, as far as discussions go. It runs the queries, so only the fields asked for come back."""

from functools import cache

from tests.standins.github import GitHub
from tests.standins.project import iso
from tests.standins.server import Reply, route

_POST = """body: String url: String createdAt: String authorAssociation: String upvoteCount: Int author: User
    reactionGroups: [ReactionGroup]"""
_ERRORS = {KeyError: "NOT_FOUND", OverflowError: "RESOURCE_LIMITS_EXCEEDED"}
_PAGED = "first: Int!, after: String"
_SCHEMA = f"""
type Query {{ repository(owner: String!, name: String!): Repository node(id: ID!): DiscussionComment }}
type Repository {{
    id: ID nameWithOwner: String url: String hasDiscussionsEnabled: Boolean
    discussionCategory(slug: String!): Named
    discussion(number: Int!): Discussion
    discussions({_PAGED}, categoryId: ID, states: [DiscussionState!], orderBy: Order): Discussions
}}
enum DiscussionState {{ OPEN CLOSED }}
enum Word {{ UPDATED_AT DESC }}
input Order {{ field: Word direction: Word }}
type Discussion {{
    {_POST} number: Int title: String closed: Boolean closedAt: String stateReason: String updatedAt: String
    category: Named labels({_PAGED}): Labels comments({_PAGED}): Comments
}}
type DiscussionComment {{ id: ID isMinimized: Boolean minimizedReason: String {_POST} replies({_PAGED}): Comments }}
type Discussions {{ totalCount: Int pageInfo: PageInfo nodes: [Discussion] }}
type Comments {{ totalCount: Int pageInfo: PageInfo nodes: [DiscussionComment] }}
type Labels {{ nodes: [Named] }}
type Named {{ id: ID name: String }}
type User {{ login: String }}
type ReactionGroup {{ content: String reactors: Comments }}
type PageInfo {{ hasNextPage: Boolean endCursor: String }}
"""


@cache
def _schema():
    from graphql import build_schema

    return build_schema(_SCHEMA)


class Discussions(GitHub):
    """An issue's first label is its category."""

    missing_source = "acme/nothing/discussions"
    most_rows = 100  # beyond which a page takes too much of the server

    @property
    def source(self):
        return f"{self.name}/discussions"

    def thread_url(self, number):
        return f"{self.web}/discussions/{number}"

    @route("(?:/api)?/graphql", "POST")
    def graphql(self, request):
        from graphql import graphql_sync

        if "Authorization" not in request.headers:
            return Reply({"message": "This endpoint requires you to be authenticated."}, 401)
        root = {"repository": self._repository, "node": self._node}
        result = graphql_sync(_schema(), request.body["query"], root, variable_values=request.body["variables"])
        errors = [
            {"type": _ERRORS.get(type(error.original_error), "INVALID"), "message": error.message}
            for error in result.errors or []
        ]
        return {"data": result.data} | ({"errors": errors} if errors else {})

    def _repository(self, info, owner, name):
        if f"{owner}/{name}" not in (self.name, *self.old_names):
            raise KeyError("Could not resolve to a Repository")
        return {
            "id": f"R_{self.repository_id}",
            "nameWithOwner": self.name,
            "url": self.web,
            "hasDiscussionsEnabled": True,
            "discussionCategory": lambda info, slug: {"id": slug},
            "discussion": lambda info, number: self._discussion(self.issues[number]),
            "discussions": self._discussions,
        }

    def _discussions(self, info, states, categoryId=None, **paging):
        issues = [i for i in self.latest() if ("CLOSED" if i.is_closed else "OPEN") in states]
        issues = [issue for issue in issues if not categoryId or issue.labels[:1] == [categoryId]]
        paging.pop("orderBy")
        return self._connection(issues, self._discussion, lambda i: -i.updated * 10**6 - i.number)(info, **paging)

    def _node(self, info, id):
        return next(self._comment(i, c) for i in self.issues.values() for c in i.comments if str(c.id) == id)

    def _connection(self, rows, node, key=lambda comment: comment.id):
        def resolve(info, first, after=None):
            assert first <= 100
            if first > self.most_rows:
                raise OverflowError("Resource limits for this query exceeded.")
            is_empty = self.has_empty_page and after and not after.endswith(" ")
            rest = [row for row in rows if after is None or key(row) > int(after)]
            shown = [] if is_empty else rest[: min(first, self.page_size)]
            cursor = str(key(shown[-1])) if shown else f"{after} "
            more = {"hasNextPage": len(rest) > len(shown), "endCursor": cursor}
            return {"totalCount": len(rows), "pageInfo": more, "nodes": [*map(node, shown)]}

        return resolve

    def _discussion(self, issue):
        return _post(issue, self.thread_url(issue.number), issue.votes) | {
            "number": issue.number,
            "title": issue.title,
            "closed": issue.is_closed,
            "closedAt": iso(issue.updated) if issue.is_closed else None,
            "stateReason": "RESOLVED" if issue.is_closed else None,
            "updatedAt": iso(issue.updated),
            "category": {"name": [*issue.labels, "General"][0]},
            "labels": {"nodes": [{"name": label} for label in issue.labels[1:]]},
            "comments": self._connection(issue.comments, lambda comment: self._comment(issue, comment)),
        }

    def _comment(self, issue, comment):
        replies = self._connection(comment.replies, lambda reply: self._comment(issue, reply))
        url = f"{self.thread_url(issue.number)}#discussioncomment-{comment.id}"
        hiding = {"isMinimized": comment.is_spam, "minimizedReason": "spam" if comment.is_spam else None}
        return _post(comment, url, comment.votes) | hiding | {"id": comment.id, "replies": replies}


def _post(post, url, votes):
    return {
        "body": post.body or "",
        "url": url,
        "createdAt": iso(post.created),
        "authorAssociation": "NONE",
        "upvoteCount": votes,
        "author": post.author and {"login": post.author},
        "reactionGroups": [{"content": "THUMBS_UP", "reactors": {"totalCount": 0}}],
    }
