"""Gives dhfr a state B in which two side chains have vanished."""

VANISHING_RESIDUES = [("22", "TRP"), ("30", "TRP")]
BACKBONE = ("N", "H", "CA", "HA", "C", "O")


def _with_state_b(line: str) -> str:
    columns = line.partition(";")[0].split()
    if tuple(columns[2:4]) not in VANISHING_RESIDUES or columns[4] in BACKBONE:
        return line
    mass = columns[7]
    return f"{' '.join(columns)} GONE 0 {mass}"


def mutated(topology: str) -> str:
    lines = [_with_state_b(line) for line in topology.split("\n")]
    lines.insert(lines.index("[ atomtypes ]") + 1, "GONE 0 1 0 A 0 0")
    return "\n".join(lines)
