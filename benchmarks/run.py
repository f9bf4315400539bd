"""Times h5collective beside parallel HDF5, checks that both wrote the same values, and prints the table."""

import argparse
import mmap
import os
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import chart
import peer
from common import bench, require_same

TARGETS = {"slab": 1.3, "block3d": 2.5, "cyclic": 3, "points": 6, "blocks": 3, "gzip": 4, "gzip-skew": 8,
           "gzip-read": 2, "steps": 3, "append": 20, "climate": 4}
WINDOW = 4 << 20


def disk_limit(path: Path, size: int) -> float:
    """The best of three tries at writing and forcing that many bytes: direct I/O on four threads."""
    window = mmap.mmap(-1, WINDOW)
    window.write(os.urandom(WINDOW))
    end = -(-size // 4096) * 4096

    def once() -> float:
        os.sync()
        start = time.perf_counter()
        file = os.open(path, os.O_WRONLY | os.O_CREAT | os.O_DIRECT)
        os.posix_fallocate(file, 0, end)
        with ThreadPoolExecutor(4) as threads:
            list(threads.map(lambda at: os.pwrite(file, memoryview(window)[:end - at], at), range(0, end, WINDOW)))
        os.fsync(file)
        os.close(file)
        seconds = time.perf_counter() - start
        path.unlink()
        return seconds

    return min(once() for _ in range(3))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(TARGETS))
    parser.add_argument("--folder", type=Path, required=True, help="where the files are written")
    parser.add_argument("--ranks", type=int, default=2)
    parser.add_argument("--size", type=int, default=0, help="0: each workload's own")
    parser.add_argument("--repeats", type=int, default=9, help="our timed runs, after one warm-up")
    parser.add_argument("--peer-repeats", type=int, default=3, help="the peer's, in each of its configurations")
    parser.add_argument("--chart", type=Path, help="an SVG file for the ratios")
    args = parser.parse_args()
    theirs, mine = args.folder / "peer.h5", args.folder / "ours.h5"
    ratios: dict[str, tuple[float, float]] = {}
    print("| Workload | Peer | Ours, warm | Cold | Ratio | Target | Two JVMs, warm | Cold | Ratio | Disk limit "
          "| File, MiB | Of the peer's | Peak MiB | Each of two |\n|---|" + "--:|" * 13, flush=True)
    for workload in args.workloads:
        best = peer.best(workload, theirs, args.ranks, args.size, args.peer_repeats)
        results = []
        for nodes in (1, 2):
            os.sync()
            results.append(bench(workload, mine, args.repeats, args.ranks, args.size, nodes))
            require_same(theirs, mine)
        one, two = results
        ratios[workload] = (best / one.warm, best / two.warm)
        limit = "-" if workload == "gzip-read" else f"{disk_limit(args.folder / 'raw', one.file_bytes):.3f}"
        print(f"| `{workload}` | {best:.3f} | {one.warm:.3f} | {one.cold:.2f} | **{best / one.warm:.1f}** "
              f"| {TARGETS[workload]} | {two.warm:.3f} | {two.cold:.2f} | **{best / two.warm:.1f}** | {limit} "
              f"| {one.file_bytes / 2**20:.1f} | {one.file_bytes / theirs.stat().st_size:.1%} "
              f"| {one.peak_mib:.0f} | {two.peak_mib:.0f} |", flush=True)
    means = [statistics.geometric_mean(column) for column in zip(*ratios.values())]
    print(f"| Geometric mean | | | | **{means[0]:.1f}** | 4 | | | **{means[1]:.1f}** | | | | | |")
    if args.chart:
        args.chart.write_text(chart.bars(ratios))


if __name__ == "__main__":
    main()
