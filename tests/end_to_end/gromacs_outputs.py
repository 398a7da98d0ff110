"""Reads .edr and .trr files, for hosts without GROMACS."""

import struct
from dataclasses import dataclass

import numpy as np


class Xdr:
    def __init__(self, path):
        self.data, self.place = path.read_bytes(), 0

    def at_end(self):
        return self.place == len(self.data)

    def take(self, layout):
        values = struct.unpack_from(f">{layout}", self.data, self.place)
        self.place += struct.calcsize(f">{layout}")
        return values

    def text(self):
        (length,) = self.take("i")
        return self.take(f"{length}s{-length % 4}x")[0].decode()

    def reals(self, count, kind):
        return np.array(self.take(f"{count}{kind}"))


@dataclass(frozen=True)
class EnergyFrame:
    step: int
    steps_covered: int
    samples: int
    values: dict
    squared_deviations: dict  # these two are empty without samples
    sums: dict


@dataclass(frozen=True)
class EnergyFile:
    units: dict  # by name, in the file's order
    frames: list

    @property
    def steps(self):
        return [frame.step for frame in self.frames]

    def column(self, name):
        return np.array([frame.values[name] for frame in self.frames])


def read_edr(path, real="f"):
    """`real` is "d" for a file of gmx_d."""
    file = Xdr(path)
    magic, version, count = file.take("iii")
    assert (magic, version) == (-55555, 5)
    units = {file.text(): file.text() for _ in range(count)}
    frames = []
    while not file.at_end():
        _, magic, _, _, step, samples, covered, _, terms = file.take(f"{real}iidqiqdi20x")
        assert (magic, terms) == (-7777777, count)
        table = file.reals(terms * (3 if samples else 1), real).reshape(terms, -1)
        values, *sums = (dict(zip(units, column, strict=True)) for column in table.T)
        frames.append(EnergyFrame(step, covered, samples, values, *(sums or [{}, {}])))
    return EnergyFile(units, frames)


def read_trr(path):
    """By "position", "velocity" or "force", and then by step."""
    file = Xdr(path)
    found = {"position": {}, "velocity": {}, "force": {}}
    while not file.at_end():
        magic, box_size, *sizes, atoms, step = file.take("i28xi16x3iii4x")
        assert magic == 1993
        real = {36: "f", 72: "d"}[box_size]
        file.reals(2 + 9, real)  # the time, lambda and the box
        for frames, size in zip(found.values(), sizes, strict=True):
            if size:
                frames[step] = file.reals(3 * atoms, real).reshape(atoms, 3)
    return found
