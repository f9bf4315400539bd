"""Installs and times parallel HDF5, from conda-forge, for MPICH and for Open MPI."""

import json
import os
import statistics
import subprocess
import sys
from pathlib import Path

SOURCE = Path(__file__).with_name("phdf5_peer.c")
CACHE = Path.home() / ".cache/h5collective-peer"
# Filtered writes must be collective, and interleaved ones would otherwise be a system call for each few bytes.
ONLY_COLLECTIVE = {"cyclic", "gzip", "gzip-skew", "append"}
# Both are confined to shared memory.
LAUNCH = {
    "mpich": (["-hosts", "127.0.0.1"], {"FI_TCP_IFACE": "lo", "UCX_TLS": "sm,self"}),
    "openmpi": (["--allow-run-as-root", "--oversubscribe", "--mca", "pml", "ob1", "--mca", "btl", "sm,self"], {}),
}


def build(mpi: str) -> Path:
    prefix = CACHE / mpi
    program = prefix / "benchmark"
    if not (prefix / "bin/mpiexec").exists():
        subprocess.run(["micromamba", "create", "-y", "-q", "-p", prefix, "-c", "conda-forge",
                        f"hdf5=*=mpi_{mpi}*", mpi], check=True, stdout=sys.stderr)
    if not program.exists() or program.stat().st_mtime < SOURCE.stat().st_mtime:
        subprocess.run(["gcc", "-O2", "-o", program, SOURCE, f"-I{prefix}/include", f"-L{prefix}/lib",
                        f"-Wl,-rpath,{prefix}/lib", "-Wl,--allow-shlib-undefined", "-lhdf5", "-lmpi", "-lm"], check=True)
    return program


def best(workload: str, path: Path, ranks: int, size: int, repeats: int) -> float:
    """The lowest median over both MPIs and the transfer modes that the workload allows."""
    medians = []
    for mpi, (options, environment) in LAUNCH.items():
        for mode in ["collective"] + ["independent"] * (workload not in ONLY_COLLECTIVE):
            command = [CACHE / mpi / "bin/mpiexec", *options, "-n", ranks, build(mpi), workload, path, mode, "sync",
                       size, repeats + 1]
            lines = subprocess.check_output(list(map(str, command)), env=os.environ | environment, text=True)
            seconds = [json.loads(line)["seconds"] for line in lines.splitlines() if line.startswith("{")]
            medians.append(statistics.median(seconds[1:]))
    return min(medians)
