"""Prints a benchmark's results, one measured figure a line."""

import argparse

from app.commands.terminal import put


class Report:
    """A table of figures beside their baselines and targets, or one JSON value for each figure."""

    def __init__(self, args: argparse.Namespace, baseline: str = "stock") -> None:
        self._baseline = baseline
        self._args = args

    def heading(self, title: str) -> None:
        if not self._args.json:
            print(f"\n{title:58}{'Warden':>9}{self._baseline:>9}{'ratio':>7}  target", flush=True)
        self._title = title

    def share(
        self, measure: str, count: int, total: int, *, least: float | None = None, most: float | None = None
    ) -> None:
        percent = 100 * count / max(total, 1)
        target = ""
        met = None
        if least is not None:
            target = f"at least {least:g}%"
            met = percent >= least
        elif most is not None:
            target = f"at most {most:g}%"
            met = percent <= most
        self.row(f"{measure} ({count} of {total})", percent, "%", target=target, met=met)

    def row(
        self,
        measure: str,
        value: float,
        unit: str = "",
        *,
        stock: float | None = None,
        target: str = "",
        met: bool | None = None,
    ) -> None:
        ratio = value / stock if stock and stock > 0.005 else None
        record = {"group": self._title, "measure": measure, "value": round(value, 4), "unit": unit}
        record |= {
            "stock": stock and round(stock, 4),
            "ratio": ratio and round(ratio, 3),
            "target": target,
            "met": met,
        }
        digits = {"s": 2, "%": 1, "ms": 1}.get(unit, 0)
        cells = ["" if each is None else f"{each:.{digits}f} {unit}" for each in (value, stock)]
        figures = "".join(f"{cell:>9}" for cell in cells)
        ratio_text = f"{ratio:.2f}" if ratio else ""
        verdict = f"  {target}: {'met' if met else 'MISSED'}" if target else ""
        put(self._args, record, f"  {measure:56}{figures}{ratio_text:>7}{verdict}")
