import os
import threading

import pytest

from threadsift import Analyzer, read
from threadsift.model import cores

V1 = "4:memory:/other\n2:cpu,cpuacct:/docker/abc\n1:cpuset:/other\n0::/\n"


def v1_files(folder, quota):
    return {f"cpu,cpuacct/{folder}/cpu.cfs_quota_us": quota, f"cpu,cpuacct/{folder}/cpu.cfs_period_us": "100000"}


@pytest.mark.parametrize(
    ("groups", "files", "quotas"),
    [
        ("0::/\n", {"cpu.max": "150000 100000"}, [1.5]),
        ("0::/\n", {"cpu.max": "max 100000"}, []),
        ("0::/pod/a:b\n", {"pod/a:b/cpu.max": "400000 100000", "pod/cpu.max": "50000 25000"}, [4, 2]),
        ("0::/pod\n", {"other/cpu.max": "100000 100000"}, []),
        (V1, v1_files("docker/abc", "300000"), [3]),
        (V1, v1_files(".", "50000"), [0.5]),
        (V1, v1_files(".", "-1") | v1_files("other", "100000"), []),
    ],
)
def test_quotas_of_both_versions_of_control_groups(tmp_path, groups, files, quotas):
    written = {"proc/self/cgroup": groups} | {f"sys/fs/cgroup/{name}": f"{text}\n" for name, text in files.items()}
    for name, text in written.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    assert list(cores.cpu_quotas(tmp_path)) == quotas


def test_a_system_without_control_groups_has_no_quota(tmp_path):
    assert list(cores.cpu_quotas(tmp_path)) == []


@pytest.mark.parametrize(("allowed", "quotas", "jobs"), [(3, [], 3), (64, [], 8), (64, [4, 1.5], 2), (2, [0.2], 1)])
def test_the_tightest_limit_holds_unless_jobs_are_chosen(monkeypatch, allowed, quotas, jobs):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(allowed)), raising=False)
    monkeypatch.setattr(cores, "cpu_quotas", lambda _: quotas)
    assert Analyzer(jobs=12).jobs == 12
    assert cores.default_jobs() == jobs


@pytest.mark.parametrize("jobs", [1, 3])
def test_jobs_is_the_number_of_workers(demo, jobs):
    before = set(threading.enumerate())
    workers = [len(set(threading.enumerate()) - before) for _ in Analyzer(jobs=jobs).analyze(read(demo))]
    assert 1 <= max(workers) <= jobs
    assert set(threading.enumerate()) <= before


def test_jobs_change_no_byte_of_the_output(run, demo):
    one, five = (run("analyze", demo, "--jobs", jobs).stdout for jobs in (1, 5))
    assert one.count("\n") == 11
    assert one == five


def test_no_jobs_at_all_are_refused(run, demo):
    assert "'0' is not a whole number of 1 or more" in run("analyze", demo, "--jobs", 0).stderr
    with pytest.raises(ValueError, match="1 or more"):
        Analyzer(jobs=0)
