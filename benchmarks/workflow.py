"""Time the shipped run: `SNAKELEARN_MIRROR=... python benchmarks/workflow.py`."""

import json
import os
import re
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from commands import SNAKEMAKE, WORKFLOW, timed


def main(scratch: Path) -> None:
    os.environ["SNAKELEARN_CACHE"] = str(scratch / "compiled")
    if mirror := os.getenv("SNAKELEARN_MIRROR"):
        os.environ["SNAKELEARN_MIRROR"] = str(Path(mirror).resolve())
    # As each job ends, numba replaces its log by a trace of the compiler's passes.
    first = timed([*WORKFLOW, "--cores", "2"], scratch / "first", NUMBA_CHROME_TRACE="/dev/stderr")
    two = timed([*WORKFLOW, "--cores", "2"], scratch / "two")
    # Python writes the time of every import to each job's log, late imports included.
    one = timed([*WORKFLOW, "--cores", "1"], scratch / "one", PYTHONPROFILEIMPORTTIME="1")

    logs = "".join(log.read_text() for log in (scratch / "one").rglob("logs/**/*.log"))
    jobs = re.findall(r"^([\d.]+) s of CPU, (\d+) MB", logs, re.MULTILINE)
    imports = sum(map(int, re.findall(r"^import time: +(\d+)", logs, re.MULTILINE))) / 1e6
    outside_jobs = one.cpu - sum(float(seconds) for seconds, _ in jobs)
    start_up = imports + outside_jobs
    compiling = sum(map(compiling_seconds, (scratch / "first").rglob("logs/**/*.log")))
    warm_share = start_up / one.cpu
    first_share = (start_up + compiling) / (one.cpu + compiling)
    peak_mb = max(int(megabytes) for _, megabytes in jobs)
    idle, floor = nothing_to_do(scratch)

    print("| The shipped run | Measured | Target |\n|---|---|---|")
    row("First run, two cores", f"{first.wall:.0f} s, {len(jobs)} jobs")
    row("Later runs, one core and two", f"{one.wall:.0f} s and {two.wall:.0f} s")
    gain = one.wall / two.wall
    row("Two cores against one", f"{gain:.2f}×", "≥ 1.8×", gain >= 1.8)
    spent = f"{warm_share:.1%} (imports {imports:.0f} s, Snakemake {outside_jobs:.0f} s)"
    row("Start-up and imports, share of CPU time", spent, "≤ 25%", warm_share <= 0.25)
    spent = f"{first_share:.1%} (compiling {compiling:.0f} s)"
    row("The same with compiling, on the first run", spent, "≤ 25%", first_share <= 0.25)
    row("Largest job", f"{peak_mb} MB", "≤ 1,024 MB", peak_mb <= 1024)
    spent = f"{idle / floor:.2f}× ({idle:.2f} s and {floor:.2f} s)"
    row("Nothing to do, against a one-rule Snakefile", spent, "≤ 1.5×", idle <= 1.5 * floor)


def compiling_seconds(log: Path) -> float:
    """The time in the outermost passes, since compiling a function also compiles its callees."""
    trace = log.read_text()
    depth = microseconds = 0
    for event in json.loads(trace) if trace.startswith("[") else ():
        if event["ph"] == "B":
            microseconds -= event["ts"] * (depth == 0)
            depth += 1
        else:
            depth -= 1
            microseconds += event["ts"] * (depth == 0)
    return microseconds / 1e6


def nothing_to_do(scratch: Path) -> tuple[float, float]:
    """Median CPU times of our rerun and of the least possible one, taken in turn."""
    tiny = scratch / "tiny"
    tiny.mkdir()
    (tiny / "Snakefile").write_text('rule one:\n    output: "made"\n    shell: "touch {output}"\n')
    runs = [([*WORKFLOW, "--cores", "2"], scratch / "two"), ([*SNAKEMAKE, "--cores", "2"], tiny)]
    times = [[timed(*run).cpu for run in runs] for _ in range(10)][1:]
    return median(ours for ours, _ in times), median(floor for _, floor in times)


def row(name: str, measured: str, target: str = "", met: bool = True) -> None:
    print(f"| {name} | {measured} | {target}{'' if met else ' **missed**'} |")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder))
