"""Times what has no peer: more ranks, ten times the size, untuned shapes and job files, through each interface."""

import argparse
import json
import os
import socket
import subprocess
import time
from pathlib import Path

import numpy as np

from common import COMMAND, ROOT, bench

RANKS = (2, 16, 256, 4096)
# Sizes with one and ten times the values. The largest must fit the default heap of a machine with 24 GiB.
TENFOLD = {"slab": (2**25, 10 * 2**25), "block3d": (300, 646), "cyclic": (2**25, 10 * 2**25),
           "points": (2**22, 10 * 2**22), "blocks": (10**5, 10**6), "gzip": (400, 862), "gzip-skew": (400, 862),
           "gzip-read": (400, 862), "steps": (1000, 10**4), "append": (1000, 10**4), "climate": (866, 8660)}
JAVA = ["java", "-XX:+UseParallelGC", f"-Dlogback.configurationFile={ROOT}/conf/logback.xml",
        "-cp", f"{ROOT}/benchmarks/target/*:{ROOT}/cli/target/lib/*"]


def row(*cells: object) -> None:
    print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in cells) + " |", flush=True)


def head(*titles: object) -> None:
    print()
    row(*titles)
    print("|---|" + "--:|" * (len(titles) - 1))


def ranks(folder: Path) -> None:
    head("Ranks", *(f"{count:,}" for count in RANKS))
    for workload in ("gzip", "block3d"):
        row(f"`{workload}`", *(bench(workload, folder / "out.h5", 9 if count < 1000 else 3, ranks=count).warm for count in RANKS))


def sizes(folder: Path) -> None:
    head("Workload", "`--size`", "Seconds", "Ten times the values", "Factor")
    for workload, pair in TENFOLD.items():
        small, large = (bench(workload, folder / "out.h5", 9, size=size).warm for size in pair)
        row(f"`{workload}`", f"{pair[0]:,}", small, large, f"{large / small:.1f}")


def key_store(folder: Path) -> Path:
    keys = folder / "job.p12"
    if not keys.exists():
        subprocess.run(["keytool", "-genkeypair", "-keyalg", "EC", "-dname", "CN=h5collective", "-keystore", keys,
                        "-storepass", "h5collective"], check=True, capture_output=True)
    return keys


def java(program: str, folder: Path, nodes: int, *settings: str) -> list[str]:
    """The output of each node."""
    (folder / "out.h5").unlink(missing_ok=True)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    processes = []
    for node in range(nodes):
        own = [f"cluster.nodes={nodes}", f"cluster.node={node}", f"cluster.port={0 if node else port}",
               f"cluster.seeds.0=127.0.0.1:{port}", f"cluster.folder={folder}", *settings]
        command = [*JAVA, *(f"-Dh5collective.{one}" for one in own), f"org.h5collective.benchmarks.{program}",
                   str(folder / "out.h5")]
        processes.append(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
    outputs = [process.communicate()[0] for process in processes]
    if any(process.returncode for process in processes):
        raise SystemExit(f"{program} failed")
    return outputs


def shapes_on(folder: Path, nodes: int, *settings: str) -> dict[str, tuple[str, float]]:
    lines = java("Shapes", folder, nodes, *settings)[0].splitlines()
    return {name: (size, float(seconds)) for name, size, seconds in map(str.split, lines)}


def shapes(folder: Path) -> None:
    one, two, secured = shapes_on(folder, 1), shapes_on(folder, 2), shapes_on(folder, 2, f"tls.key-store={key_store(folder)}")
    head("Shape", "MiB", "One JVM", "Two JVMs", "With TLS")
    for name, (size, seconds) in one.items():
        row(name, size, seconds, two[name][1], secured[name][1])


def job_files(folder: Path) -> None:
    for rank in range(2):
        np.save(folder / f"{rank}.npy", np.random.default_rng(rank).random((512, 512, 256)))
    halves = [{"rank": rank, "dataset": "/d", "select": {"start": [0, 0, 256 * rank]}, "from": f"{rank}.npy"}
              for rank in range(2)]
    rows = [{"rank": rank, "dataset": "/d", "select": "append", "values": list(range(100))} for rank in range(2)]
    jobs = {"One step of 200 values": [{"writes": rows}],
            "1 GiB from two `.npy` files, side by side": [{"datasets": {"/d": {"shape": [512] * 3}}, "writes": halves}],
            "1,000 steps of 200 values": [{"writes": rows}] * 1000}
    head("Job file, whole process", "One JVM", "Two JVMs", "With TLS")
    for name, steps in jobs.items():
        (folder / "job.json").write_text(json.dumps({"ranks": 2, "steps": steps}))
        row(name, *(f"{min(write(folder, options) for _ in range(2)):.1f}"
                    for options in ([], ["--nodes", "2"], ["--nodes", "2", "--tls", str(key_store(folder))])))


def write(folder: Path, options: list[str]) -> float:
    (folder / "out.h5").unlink(missing_ok=True)
    os.sync()
    start = time.perf_counter()
    subprocess.run([COMMAND, "write", folder / "job.json", "-o", folder / "out.h5", *options], check=True, capture_output=True)
    return time.perf_counter() - start


def coordinator(folder: Path) -> None:
    print("\nOne JVM:", *java("Latency", folder, 1), "Two JVMs:", java("Latency", folder, 2)[1], *java("Planning", folder, 1),
          sep="\n")


def main() -> None:
    parts = {"ranks": ranks, "sizes": sizes, "shapes": shapes, "job-files": job_files, "coordinator": coordinator}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--folder", type=Path, required=True, help="where the files are written")
    args = parser.parse_args()
    subprocess.run(["mvn", "-q", "-B", "-Dquick", "-Dmaven.test.skip", "package", "-pl", "benchmarks", "-am"], cwd=ROOT, check=True)
    for part in args.parts:
        parts[part](args.folder)


if __name__ == "__main__":
    main()
