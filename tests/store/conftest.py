from tests.sources.sync.conftest import cli, github, serve, site, sleeps  # noqa: F401
