"""How the benchmarks take turns, and how they print."""

import json
import os
import resource
import statistics
import subprocess
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from peers import BUILD, need, new_path, run

ROUNDS = int(os.environ.get("BENCH_ROUNDS", 3))
SERVERS = int(os.environ.get("BENCH_SERVERS", 1000))
HEADING = "| Work | Scrim | Beside | Ratio | Target | |\n|---|---|---|---|---|---|"
UNITS = {"µs": 1e-6, "ms": 1e-3, "s": 1, "MiB": 2**20, "/s": 1, "requests": 1}

Figures = dict[str, float]
Samples = dict[str, list[float]]


@dataclass
class Target:
    """Bounds ours divided by theirs."""

    ratio: float
    at_most: bool = True
    least: float = 0

    def holds(self, ratio: float) -> bool:
        return self.least <= ratio <= self.ratio if self.at_most else ratio >= self.ratio

    def __str__(self) -> str:
        if self.least:
            return f"{self.least:g} to {self.ratio:g}"
        return ("≤ " if self.at_most else "≥ ") + (f"1/{1 / self.ratio:g}" if self.ratio <= 0.5 else f"{self.ratio:,g}")


TWELVEFOLD = Target(12)


def alternate(*contenders: Callable[[], Figures] | None, rounds: int = ROUNDS) -> list[Samples]:
    """Runs each in turn, round after round. An absent one has no samples."""
    samples: list[Samples] = [{} for _ in contenders]
    for _ in range(rounds):
        for contender, own in zip(contenders, samples, strict=True):
            for name, value in (contender() if contender else {}).items():
                own.setdefault(name, []).append(value)
    return samples


def digits(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def cell(values: list[float], unit: str) -> str:
    """The median, and the range."""
    least, middle, most = (digits(pick(values) / UNITS[unit]) for pick in (min, statistics.median, max))
    return f"{middle} {unit}" + (f" ({least}–{most})" if least != most else "")


def row(work: str, figure: str, unit: str, ours: Samples, beside: str, theirs: Samples, target: Target | None) -> None:
    if not theirs:
        print(f"| {work} | {cell(ours[figure], unit)} | {beside} is absent | | {target or ''} | |", flush=True)
        return
    ratio = statistics.median(ours[figure]) / statistics.median(theirs[figure])
    verdict = "" if target is None else "holds" if target.holds(ratio) else "**missed**"
    shown = f"1/{digits(1 / ratio)}" if ratio < 0.5 else digits(ratio)
    print(f"| {work} | {cell(ours[figure], unit)} | {beside}: {cell(theirs[figure], unit)} | {shown} | {target or ''} | {verdict} |", flush=True)


def driver() -> Path:
    return need(BUILD / "bench/drive")


def drive(*arguments: object) -> Figures:
    result = run(driver(), *arguments)
    assert result.returncode == 0, result.stderr[-3000:]
    return json.loads(result.stdout)


def cpu_seconds(pid: int) -> float:
    """What the threads of a running process have used so far."""
    return sum(int((thread / "schedstat").read_text().split()[0]) for thread in Path(f"/proc/{pid}/task").iterdir()) / 1e9


def cpu_seconds_of_ended_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def timed(*command: object) -> Figures:
    """Wall time, CPU time and peak memory. The peak comes from GNU time, since a child of ours would start with our own."""
    peak, began, cpu_before = new_path("peak"), time.monotonic(), cpu_seconds_of_ended_children()
    subprocess.run(["/usr/bin/time", "--format=%M", f"--output={peak}", *map(str, command)], stdout=subprocess.DEVNULL, check=True)
    return {"seconds": time.monotonic() - began, "cpu": cpu_seconds_of_ended_children() - cpu_before, "peak": 1024 * int(peak.read_text())}
