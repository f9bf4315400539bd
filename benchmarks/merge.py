"""Times `h5collective merge` as a whole process on 1 GB, beside h5repack and beside a plain h5py script."""

import argparse
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path

import h5py
import numpy as np
import numpy.typing as npt

from common import COMMAND, require_same

PARTS, PLANES, SIDE = 64, 16, 500
CHUNKS = (16, 125, 125)
SCRIPT = """
import sys, h5py
parts = [h5py.File(name)["data"] for name in sys.argv[2:]]
with h5py.File(sys.argv[1], "w") as file:
    shape = (sum(map(len, parts)), *parts[0].shape[1:])
    joined = file.create_dataset("data", shape, parts[0].dtype, chunks=parts[0].chunks, shuffle=True, compression="gzip")
    start = 0
    for part in parts:
        joined[start:start + len(part)] = part[()]
        start += len(part)
"""


def field(part: int) -> npt.NDArray[np.float32]:
    """A smooth field with noise in its low bits, as in the gzip workload."""
    z, y, x = np.ogrid[part * PLANES:(part + 1) * PLANES, :SIDE, :SIDE]
    noise = np.random.default_rng(part).integers(0, 256, (PLANES, SIDE, SIDE)) / 4096
    return (280 + 20 * np.sin(z * 0.02) * np.cos(y * 0.03) + 5 * np.sin(x * 0.05) + noise).astype("float32")


def timed(command: list[object], output: Path, repeats: int) -> float:
    seconds = []
    for _ in range(repeats):
        output.unlink(missing_ok=True)
        os.sync()
        start = time.perf_counter()
        subprocess.run(list(map(str, command)), check=True, capture_output=True)
        os.sync()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, required=True, help="where the files are written")
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    whole, theirs, ours = (args.folder / name for name in ("whole.h5", "peer.h5", "ours.h5"))
    parts = [args.folder / f"part.{part}.h5" for part in range(PARTS)]
    with h5py.File(whole, "w") as file:
        data = file.create_dataset("data", (PARTS * PLANES, SIDE, SIDE), "float32", chunks=CHUNKS)
        for number, path in enumerate(parts):
            data[number * PLANES:(number + 1) * PLANES] = values = field(number)
            with h5py.File(path, "w") as part:
                part.create_dataset("data", data=values, chunks=CHUNKS, shuffle=True, compression="gzip")
    script: list[object] = [sys.executable, "-c", SCRIPT, theirs, *parts]
    jobs: dict[str, tuple[list[object], list[object]]] = {
        "Recompress, beside `h5repack`": (
            [Path(sys.executable).with_name("h5repack"), "-f", "SHUF", "-f", "GZIP=4", whole, theirs],
            [whole, "--filters", "shuffle,gzip:4"]),
        "Join 64 parts, beside h5py": (script, [*parts]),
        "The same into other chunks": (script, [*parts, "--chunks", "20,100,100"]),
    }
    print("| Job | Peer | Ours | Ratio | File, of the peer's |\n|---|--:|--:|--:|--:|")
    for name, (peer, arguments) in jobs.items():
        slow = timed(peer, theirs, args.repeats)
        fast = timed([COMMAND, "merge", "-o", ours, *arguments], ours, args.repeats)
        require_same(theirs, ours)
        print(f"| {name} | {slow:.1f} | {fast:.1f} | **{slow / fast:.1f}** "
              f"| {ours.stat().st_size / theirs.stat().st_size:.1%} |", flush=True)


if __name__ == "__main__":
    main()
