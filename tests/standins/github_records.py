"""GitHub's REST records, with every field that its OpenAPI description requires."""

from tests.standins.project import iso

_USER_LINKS = "avatar events followers following gists html organizations received_events repos starred subscriptions"
_REPOSITORY_LINKS = (
    "archive assignees blobs branches collaborators comments commits compare contents contributors deployments "
    "downloads events forks git_commits git_refs git_tags hooks issue_comment issue_events issues keys labels "
    "languages merges milestones notifications pulls releases stargazers statuses subscribers subscription tags teams "
    "trees clone git ssh svn"
)
_REPOSITORY_COUNTS = (
    "forks forks_count open_issues open_issues_count size stargazers_count watchers watchers_count network_count "
    "subscribers_count"
)
_REPOSITORY_FLAGS = "fork private has_projects has_wiki has_pages has_discussions archived disabled"


def _links(names, url):
    return {f"{name}_url": f"{url}/{name}" for name in names.split()}


def user(site, login):
    url = f"{site.api}/users/{login}"
    kind = "Bot" if login and login.endswith("[bot]") else "User"
    known = {"login": login, "id": 1, "node_id": "U_1", "gravatar_id": "", "url": url, "site_admin": False}
    return login and _links(_USER_LINKS, url) | known | {"type": kind}


def repository(site):
    url = f"{site.api}/repos/{site.name}"
    owner, name = site.name.split("/")
    return {
        **_links(_REPOSITORY_LINKS, url),
        **dict.fromkeys(_REPOSITORY_COUNTS.split(), 0),
        **dict.fromkeys(_REPOSITORY_FLAGS.split(), False),
        **dict.fromkeys(["description", "homepage", "language", "mirror_url", "license"]),
        **dict.fromkeys(["created_at", "updated_at", "pushed_at"], iso(site.now)),
        "id": site.repository_id,
        "node_id": f"R_{site.repository_id}",
        "name": name,
        "full_name": site.name,
        "owner": user(site, owner),
        "url": url,
        "html_url": site.web,
        "default_branch": "main",
        "has_issues": site.has_issues,
        "has_discussions": site.has_discussions,
        "open_issues_count": len(site.latest(False)) + site.overcount,
    }


def issue(site, issue):
    url, page = _urls(site, issue)
    record = _post(site, issue, url, page, issue.votes) | {
        **_links("comments events labels", url),
        "id": 500_000 + issue.number,
        "node_id": f"I_kw{issue.number}",
        "repository_url": f"{site.api}/repos/{site.name}",
        "number": issue.number,
        "title": issue.title,
        "state": "closed" if issue.is_closed else "open",
        "state_reason": "duplicate" if issue.duplicate_of else "completed" if issue.is_closed else None,
        "closed_at": iso(issue.updated) if issue.is_closed else None,
        "labels": [{"name": label} for label in issue.labels],
        "assignee": None,
        "milestone": issue.milestone and _milestone(site, issue.milestone),
        "locked": issue.is_locked,
        "comments": len(issue.comments),
        **issue.extra,
    }
    record["reactions"]["eyes"] = len(site.eyes[issue.number])
    return record | ({"pull_request": _links("diff html patch", page) | {"url": url}} if issue.is_pull_request else {})


def comment(site, issue, comment):
    issue_url, page = _urls(site, issue)
    url = f"{site.api}/repos/{site.name}/issues/comments/{comment.id}"
    record = _post(site, comment, url, f"{page}#issuecomment-{comment.id}", comment.votes)
    return record | {
        "id": comment.id,
        "node_id": f"IC_{comment.id}",
        "issue_url": issue_url,
        "body": comment.body or "",
        "minimized": {"reason": "spam"} if comment.is_spam else None,
    }


def label(site, name):
    known = {"id": 1, "node_id": "LA_1", "url": f"{site.api}/labels/1", "name": name, "color": site.colours[name]}
    archived_at = iso(site.now) if name in site.archived_labels else None
    return known | {"description": None, "default": False, "archived_at": archived_at, "archived_by": None}


def reaction(site, login, number, time):
    return {"id": number, "node_id": "REA_1", "user": user(site, login), "content": "eyes", "created_at": iso(time)}


def label_event(site, event, name, actor, time):
    return dict.fromkeys(["commit_id", "commit_url", "performed_via_github_app"]) | {
        "id": 1,
        "node_id": "LE_1",
        "url": f"{site.api}/repos/{site.name}/issues/events/1",
        "actor": user(site, actor),
        "event": event,
        "created_at": iso(time),
        "label": {"name": name, "color": site.colours[name]},
    }


def installation(site):
    return dict.fromkeys(["single_file_name", "suspended_by", "suspended_at", "account"]) | {
        **_links("access_tokens html repositories", f"{site.api}/app/installations/42"),
        **dict.fromkeys(["created_at", "updated_at"], iso(site.now)),
        "id": 42,
        "app_id": 5,
        "app_slug": site.login.removesuffix("[bot]"),
        "target_id": 1,
        "target_type": "Organization",
        "repository_selection": "selected",
        "permissions": {"issues": "write"},
        "events": ["issues", "issue_comment"],
    }


def _milestone(site, title):
    url = f"{site.api}/repos/{site.name}/milestones/1"
    return {
        **_links("html labels", url),
        **dict.fromkeys(["creator", "description", "due_on", "closed_at"]),
        **dict.fromkeys(["id", "number", "open_issues", "closed_issues"], 1),
        **dict.fromkeys(["created_at", "updated_at"], iso(site.now)),
        **{"node_id": "MI_1", "state": "open", "title": title, "url": url},
    }


def _urls(site, issue):
    kind = "pull" if issue.is_pull_request else "issues"
    return f"{site.api}/repos/{site.name}/issues/{issue.number}", f"{site.web}/{kind}/{issue.number}"


def _post(site, post, url, page, votes):
    others = dict.fromkeys(["-1", "laugh", "confused", "heart", "hooray", "eyes", "rocket"], 0)
    return {
        "url": url,
        "html_url": page,
        "body": post.body,
        "user": user(site, post.author),
        "author_association": "NONE",
        "created_at": iso(post.created),
        "updated_at": iso(post.updated),
        "reactions": {"url": f"{url}/reactions", "total_count": votes, "+1": votes, **others},
    }
