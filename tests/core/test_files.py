from threadsift.core.files import replacing


def test_the_draft_of_a_killed_run_goes_and_that_of_a_running_one_stays(tmp_path):
    (tmp_path / ".threadsift-0123456789abcdef.tmp").write_bytes(b"half")
    with replacing(tmp_path / "slow") as slow:
        slow.write(b"1")
        with replacing(tmp_path / "quick") as quick:
            quick.write(b"2")
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == {"slow": b"1", "quick": b"2"}
