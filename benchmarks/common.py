"""What the benchmarks share: the command, its timed runs, and the check that two files hold the same values."""

import json
import re
import statistics
import subprocess
from pathlib import Path
from typing import NamedTuple

import h5py
import numpy as np

ROOT = Path(__file__).resolve().parent.parent
COMMAND = ROOT / "bin/h5collective"


class Timed(NamedTuple):
    cold: float
    warm: float
    file_bytes: int
    peak_mib: float


def children(pid: int) -> list[int]:
    return [int(child) for child in subprocess.run(["pgrep", "-P", str(pid)], capture_output=True).stdout.split()]


def peak_mib(pid: int) -> float:
    """Not from rusage, where a child starts with the peak of this process. One that has just ended shows none."""
    try:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())
    except (FileNotFoundError, ProcessLookupError):
        return 0
    return int(found[1]) / 1024 if found else 0


def bench(workload: str, path: Path, repeats: int, ranks: int = 2, size: int = 0, nodes: int = 1) -> Timed:
    """One cold run, and the median of some warm ones."""
    command = [COMMAND, "bench", workload, "-o", path, "--force", "--json", "--ranks", ranks, "--nodes", nodes,
               "--size", size, "--repeats", repeats + 1]
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout is not None
        runs, peak, jvms = [], 0.0, []
        for line in process.stdout:
            runs.append(json.loads(line))
            jvms = jvms or [process.pid, *children(process.pid)]
            peak = max(peak, *map(peak_mib, jvms))
    if process.returncode:
        raise SystemExit(f"{workload} failed")
    return Timed(runs[0]["seconds"], statistics.median(run["seconds"] for run in runs[1:]), runs[-1]["fileBytes"], peak)


def datasets(file: h5py.File) -> dict[str, h5py.Dataset]:
    names: list[str] = []
    file.visit(names.append)
    return {name: file[name] for name in names if isinstance(file[name], h5py.Dataset)}


def require_same(one: Path, other: Path) -> None:
    with h5py.File(one) as first, h5py.File(other) as second:
        expected, found = datasets(first), datasets(second)
        if expected.keys() != found.keys():
            raise SystemExit(f"{one} and {other} have different datasets")
        for name, dataset in expected.items():
            if dataset.dtype != found[name].dtype or not np.array_equal(dataset[()], found[name][()]):
                raise SystemExit(f"{name} differs between {one} and {other}")
