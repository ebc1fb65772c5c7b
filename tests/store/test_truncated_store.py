import pytest

from threadsift import ThreadsiftError, read
from threadsift.store import store_path
from threadsift.store.database import clear_store


@pytest.mark.parametrize("cut", [1, 700, 4095, 4096, 4097, 20_000, -50, -1, -4096])
def test_a_truncated_store_is_named_and_clearing_cures_it(github, cut):
    whole = list(read("acme/notes#1"))
    store_path().write_bytes(store_path().read_bytes()[:-cut])
    with pytest.raises(ThreadsiftError, match=r"is damaged\. Run: threadsift store --clear"):
        list(read("acme/notes#1"))
    clear_store(print)
    assert list(read("acme/notes#1")) == whole
