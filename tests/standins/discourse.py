"""A Discourse forum whose topics are in "Ideas", unless they are private or their `extra` says otherwise."""

from collections import Counter
from html import escape

from tests.standins.project import Comment, Project, iso
from tests.standins.server import Reply, route

_IDEAS, _STAFF, _MOBILE = 5, 8, 9


class Discourse(Project):
    muted_tags = ()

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

    @route(r"/site\.json")
    def get_site(self, request):
        """Both others lie within "Ideas", and "Mobile" is muted."""
        counts = Counter(_topic(topic)["category_id"] for topic in self.issues.values())
        counts[_IDEAS] += self.overcount
        return {
            "categories": [
                {"id": number, "name": name, "slug": name.lower(), "topic_count": counts[number]}
                | {"read_restricted": number == _STAFF, "notification_level": int(number != _MOBILE)}
                | ({} if number == _IDEAS else {"parent_category_id": _IDEAS})
                for number, name in ((_IDEAS, "Ideas"), (_STAFF, "Staff"), (_MOBILE, "Mobile"))
                if number == _IDEAS or counts[number]
            ]
        }

    @route(r"/session/current\.json")
    def get_user(self, request):
        return {"current_user": {"muted_tags": [{"name": tag} for tag in self.muted_tags]}}

    @route(r"(?:(?:/c/ideas/5|(/c/ideas/mobile/9)|/tag/(\w+))/l)?/latest\.json")
    def list_topics(self, request, mobile=None, tag=None):
        number = int(request.query.get("page", 0))
        topics = [
            topic
            for topic in self.latest()
            if (_topic(topic)["category_id"] == _MOBILE) == bool(mobile)
            and (tag in topic.labels if tag else set(topic.labels).isdisjoint(self.muted_tags))
        ]
        shown, last = self.page(sorted(topics, key=lambda topic: not topic.is_pinned), number + 1, 30)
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
        "can_vote": True,
        "category_id": _STAFF if topic.is_private else _IDEAS,
        **topic.extra,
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
            "hidden": post.is_spam,
            "actions_summary": [{"id": 2, "count": post.votes if number > 1 else topic.extra.get("op_like_count")}],
        }
        for number, post in enumerate([Comment(1, topic.body, topic.author, topic.created, 0), *topic.comments], 1)
    ]
