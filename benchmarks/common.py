"""What the benchmarks share: the command, and the check that two files hold the same values."""

from pathlib import Path

import h5py
import numpy as np

COMMAND = Path(__file__).resolve().parent.parent / "bin/h5collective"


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
