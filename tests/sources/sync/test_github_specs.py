"""GitHub's stand-in, and what is asked of it, against GitHub's own specs. `make test` fetches them."""

import json
import re
from pathlib import Path

import graphql
import jsonschema
import pytest

from tests.bot.cases import DARK, EXPORT, OFFLINE, sign_in_as_app
from tests.standins import Reply, WritableGitHub
from tests.syncs import sync
from threadsift import ThreadsiftError
from threadsift.bot.login import VIEWER
from threadsift.sources.trackers.github import queries

SPECS = Path(__file__).parents[3] / ".specs"
# As GitHub's own `Link` header has it. The description does not list it.
FROM_LINKS = {"after"}


def spec(name):
    if not (SPECS / name).exists():
        pytest.fail(f"{SPECS / name} is missing. Run: make test")
    return (SPECS / name).read_text(encoding="utf-8")


@pytest.fixture(scope="module")
def openapi():
    return json.loads(spec("api.github.com.json"))


def followed(node, openapi):
    while "$ref" in node:
        _, section, kind, name = node["$ref"].split("/")
        node = openapi[section][kind][name]
    return node


def as_json_schema(schema, openapi):
    """OpenAPI 3.0 has `nullable`. An object may have only the fields that are described, so none is made up."""
    schema = dict(followed(schema, openapi))
    if "properties" in schema:
        schema["properties"] = {name: as_json_schema(each, openapi) for name, each in schema["properties"].items()}
        schema.setdefault("additionalProperties", False)
    if "items" in schema:
        schema["items"] = as_json_schema(schema["items"], openapi)
    if "allOf" in schema:  # no part knows the other parts' fields
        parts = [followed(part, openapi) for part in schema["allOf"]]
        names = {name: {} for part in parts for name in part.get("properties", ())}
        schema["allOf"] = [part | {"properties": names | part.get("properties", {})} for part in parts]
    for key in {"oneOf", "anyOf", "allOf"} & schema.keys():
        schema[key] = [as_json_schema(each, openapi) for each in schema[key]]
    return {"anyOf": [schema, {"type": "null"}]} if schema.get("nullable") else schema


def check_exchange(request, reply, openapi):
    """Gives the operation's id and the status."""
    path = re.sub(r"^/(repos/[^/]+/[^/]+|repositories/\d+)", "/repos/{owner}/{repo}", request.path)
    for collection, name in (
        ("issues", "issue_number"),
        ("comments", "comment_id"),
        ("installations", "installation_id"),
        ("reactions", "reaction_id"),
    ):
        path = re.sub(rf"/{collection}/\d+", f"/{collection}/{{{name}}}", path)
    operation = openapi["paths"][path][request.method.lower()]
    if request.body is not None:
        sent = operation["requestBody"]["content"]["application/json"]["schema"]
        jsonschema.Draft4Validator(as_json_schema(sent, openapi)).validate(request.body)
    parameters = {(each := followed(p, openapi))["name"]: each["schema"] for p in operation["parameters"]}
    for name in request.query.keys() - FROM_LINKS:
        value = request.query[name]
        jsonschema.Draft4Validator(parameters[name]).validate(int(value) if value.isdecimal() else value)
    response = followed(operation["responses"][str(reply.status)], openapi)
    if reply.status != 204:
        schema = as_json_schema(response["content"]["application/json"]["schema"], openapi)
        jsonschema.Draft4Validator(schema).validate(reply.body)
    return operation["operationId"], reply.status


def test_requests_and_replies_fit_the_openapi_description(github, openapi):
    github.open("No body, no author", None, "A comment", author=None, labels=["bug"])
    github.open("A patch", "Fixes it.", "Looks good", is_pull_request=True)
    github.comment(1, None, author=None, is_spam=True)
    github.change(2, milestone="2.0")
    github.assignees = ["ann"]
    sync(github, state="open")
    sync(github, "acme/notes#4")
    github.rename("zenith/pages")
    sync(github, "acme/notes")
    for missing in "acme/nothing", "acme/notes#99":
        with pytest.raises(ThreadsiftError):
            sync(github, missing)
    github.quota = 0
    sync(github)
    assert {check_exchange(*exchange, openapi) for exchange in github.replies if exchange[0].method == "GET"} == {
        *(("repos/get", status) for status in (200, 301, 403, 404)),
        *(("issues/get", status) for status in (200, 404)),
        *((f"issues/{name}", 200) for name in ("list-for-repo", "list-comments", "list-comments-for-repo")),
        ("issues/list-assignees", 200),
    }

    request, reply = github.replies[0]
    del reply.body["full_name"]
    with pytest.raises(jsonschema.ValidationError):
        check_exchange(request, reply, openapi)


def test_the_bots_requests_and_replies_fit_the_openapi_description(serve, cli, openapi, tmp_path, monkeypatch):
    github = serve(WritableGitHub)
    sign_in_as_app(github, monkeypatch)
    monkeypatch.setenv("THREADSIFT_ALERT_URLS", f"{github.url.replace('http', 'json')}/alerts")
    github.intercept = lambda request: Reply({}) if request.path == "/alerts" else None
    (settings := tmp_path / "bot.toml").write_text("comment = true\nwrite_pause = 0")
    github.open(*OFFLINE)
    github.remove_label(github.open(*EXPORT, labels=["enhancement"]).number, "enhancement")
    for title, body in OFFLINE, DARK:
        github.change(1, title=title, body=body)
        assert cli("triage", github.name, "--apply", "--digest", "--settings", settings)[0] == 0
    exchanges = [exchange for exchange in github.replies if exchange[0].path not in ("/graphql", "/alerts")]
    assert {check_exchange(*exchange, openapi)[0] for exchange in exchanges} >= {
        *("apps/get-repo-installation", "apps/create-installation-access-token"),
        *(f"issues/{name}" for name in ("list-events", "list-labels-for-repo", "add-labels", "create", "update")),
        *("issues/create-comment", "issues/update-comment"),
        *("reactions/create-for-issue", "reactions/delete-for-issue"),
    }

    request, reply = next(exchange for exchange in exchanges if exchange[0].method == "PATCH")
    request.body["text"] = request.body.pop("body")
    with pytest.raises(jsonschema.ValidationError):
        check_exchange(request, reply, openapi)


def test_the_queries_fit_the_graphql_schema():
    schema = graphql.build_schema(spec("schema.graphql"), assume_valid=True, no_location=True)
    links = queries.links(["1", "2"])
    for query in queries.REPOSITORY, queries.DISCUSSIONS, queries.DISCUSSION, queries.REPLIES, links, VIEWER:
        assert graphql.validate(schema, graphql.parse(query)) == []
    assert graphql.validate(schema, graphql.parse(queries.REPLIES.replace("upvoteCount", "votes")))
