"""A Discourse forum with one category."""

from html import escape

from tests.standins.project import Comment, Project, iso
from tests.standins.server import Reply, route


class Discourse(Project):
    @property
    def source(self):
        return f"{self.url}/c/ideas/5"

    @property
    def missing_source(self):
        return f"{self.url}/c/nothing/6"

    def thread_url(self, number):
        return f"{self.url}/t/a-topic/{number}"

    def environment(self, token):
        return {"DISCOURSE_URL": self.url, "DISCOURSE_API_KEY": token, "DISCOURSE_API_USERNAME": "system"}

    def refusal(self, request):
        if request.headers.get("Api-Key") not in (None, self.token):
            return Reply({"errors": ["The API username or key is invalid."], "error_type": "invalid_access"}, 403)
        return None

    @route(r"(?:/c/ideas/5/l)?/latest\.json")
    def list_topics(self, request):
        number = int(request.query.get("page", 0))
        shown, last = self.page(sorted(self.latest(), key=lambda topic: not topic.is_pinned), number + 1, 30)
        more = {"more_topics_url": f"/latest?page={number + 1}"} if number + 1 < last else {}
        topics = [_topic(topic) | {"bumped_at": iso(topic.updated), "pinned": topic.is_pinned} for topic in shown]
        return {"topic_list": {"topics": topics, **more}}

    @route(r"/t/(\d+)\.json")
    def get_topic(self, request, number):
        if not (topic := self.issues.get(int(number))):
            return self.not_found()
        posts = _posts(topic)
        stream = {"posts": posts[: min(20, self.page_size)], "stream": [post["id"] for post in posts]}
        return _topic(topic) | {"post_stream": stream}

    @route(r"/t/(\d+)/posts\.json")
    def get_posts(self, request, number):
        posts = [post for post in _posts(self.issues[int(number)]) if str(post["id"]) in request.lists["post_ids[]"]]
        return {"post_stream": {"posts": posts}}


def _topic(topic):
    return {
        "id": topic.number,
        "title": topic.title,
        "slug": "a-topic",
        "posts_count": 1 + len(topic.comments),
        "created_at": iso(topic.created),
        "last_posted_at": iso([topic, *topic.comments][-1].created),
        "closed": topic.is_closed,
        "tags": topic.labels,
        "vote_count": topic.votes,
    }


def _posts(topic):
    return [
        {
            "id": post.id,
            "post_number": number,
            "post_type": 4 if post.is_private else 1,
            "username": post.author,
            "cooked": post.body and f"<p>{escape(post.body)}</p>",
            "created_at": iso(post.created),
        }
        for number, post in enumerate([Comment(1, topic.body, topic.author, topic.created, 0), *topic.comments], 1)
    ]
