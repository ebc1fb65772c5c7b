from docs import make_commands


def test_the_command_reference_is_current():
    assert make_commands.PAGE.read_text(encoding="utf-8") == make_commands.page(), "Run: make docs"
