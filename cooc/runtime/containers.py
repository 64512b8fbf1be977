"""The limits that a container or a batch scheduler sets through Linux's control groups.

A process belongs to a group, groups nest, and a limit on any of them binds. Version 1 has a tree
of groups for each resource, and version 2 one tree for all. A machine may use both.
"""

import math
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

SYSTEM_ROOT = Path("/")


def memory_limit(root: Path = SYSTEM_ROOT) -> float:
    """The most bytes that this process's groups allow, or infinity."""
    limits = [math.inf]
    for group in _groups("memory", root):
        # Past `memory.high` a job is not killed, but slowed to a crawl.
        for name in ("memory.max", "memory.high", "memory.limit_in_bytes"):
            limits += _numbers(group / name)
        # Version 1 reports the limits of groups above those that a container can see.
        with suppress(OSError, IndexError):
            statistics = (group / "memory.stat").read_text("ascii")
            limits.append(int(statistics.split("hierarchical_memory_limit")[1].split()[0]))
    return min(limits)


def core_limit(root: Path = SYSTEM_ROOT) -> float:
    """How many cores' worth of time this process's groups allow, or infinity."""
    limits = [math.inf]
    for group in _groups("cpu", root):
        version_1 = _numbers(group / "cpu.cfs_quota_us") + _numbers(group / "cpu.cfs_period_us")
        match _numbers(group / "cpu.max") or version_1:
            case [quota, period] if quota > 0:  # Version 1 writes -1 for no limit.
                limits.append(quota / period)
    return min(limits)


def _numbers(file: Path) -> list[int]:
    """None at all if the file is missing or says "max"."""
    try:
        return list(map(int, file.read_bytes().split()))
    except (OSError, ValueError):
        return []


def _groups(resource: str, root: Path) -> Iterator[Path]:
    """The folders of this process's group and of each group above it.

    A tree is mounted from some group downward. With `/docker/1f` mounted at `/sys/fs/cgroup`,
    the group `/docker/1f/job` gives `/sys/fs/cgroup/job` and then `/sys/fs/cgroup`.
    """
    own_groups = {}
    for line in _lines(root / "proc/self/cgroup"):  # such as "4:cpu,cpuacct:/job" or "0::/job"
        _, resources, group = line.split(":", 2)
        if not resources or resource in resources.split(","):
            own_groups["cgroup" if resources else "cgroup2"] = Path(group)
    for line in _lines(root / "proc/self/mountinfo"):
        # Such as "40 36 0:36 /docker/1f /sys/fs/cgroup/memory rw - cgroup cgroup rw,memory"
        if " - cgroup" not in line:
            continue
        top_group, mount_point = line.split()[3:5]
        version, *_, options = line.split(" - ")[1].split()
        if version in own_groups and (version == "cgroup2" or resource in options.split(",")):
            own = own_groups[version]
            below = own.relative_to(top_group) if own.is_relative_to(top_group) else Path()
            yield from (root / mount_point.lstrip("/") / path for path in [below, *below.parents])


def _lines(file: Path) -> list[str]:
    try:
        return file.read_text("utf-8", "surrogateescape").splitlines()
    except OSError:  # not Linux
        return []
