"""Prints each figure as it comes and keeps the JSON file current, so that an interrupted run loses little."""

import json
from pathlib import Path

Figures = dict[str, float | bool]


def _cell(value: float | bool | None) -> str:
    if value is None:
        return "-"
    if isinstance(value, bool):
        return "yes" if value else "NO"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.4g}"


def _table(title: str, rows: dict[str, Figures]) -> str:
    columns = list(dict.fromkeys(column for figures in rows.values() for column in figures))
    cells = [[title, *columns], *([name, *(_cell(row.get(key)) for key in columns)] for name, row in rows.items())]
    first, *widths = (max(map(len, column)) for column in zip(*cells, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, rest, widths)]) for name, *rest in cells)


class Results:
    def __init__(self, path: Path) -> None:
        self.device = "unknown"
        self.peer = ""
        self.sections: dict[str, dict[str, Figures]] = {}
        self._path = path

    def add(self, section: str, name: str, **figures: float | bool) -> None:
        self.sections.setdefault(section, {}).setdefault(name, {}).update(figures)
        print(f"{name}:", ", ".join(f"{key} {_cell(value)}" for key, value in figures.items()), flush=True)
        self._path.write_text(json.dumps({"device": self.device, "peer": self.peer, **self.sections}, indent=2) + "\n")

    def add_accuracy(self, name: str, value: float, limit: float) -> None:
        self.add("accuracy", name, value=value, limit=limit, met=abs(value) <= limit)

    def accurate(self) -> bool:
        return all(row["met"] for row in self.sections.get("accuracy", {}).values())

    def tables(self) -> str:
        heading = "\n".join(filter(None, [f"Tessera on {self.device}", self.peer]))
        return "\n\n".join([heading, *(_table(title, rows) for title, rows in self.sections.items())])
