"""Time the shipped run: `SNAKELEARN_MIRROR=... python benchmarks/workflow.py`."""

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
    first = timed([*WORKFLOW, "--cores", "2"], scratch / "first")
    two = timed([*WORKFLOW, "--cores", "2"], scratch / "two")
    # Python writes the time of every import to each job's log, late imports included.
    one = timed([*WORKFLOW, "--cores", "1"], scratch / "one", PYTHONPROFILEIMPORTTIME="1")

    logs = "".join(log.read_text() for log in (scratch / "one").rglob("logs/**/*.log"))
    jobs = re.findall(r"^([\d.]+) s of CPU, (\d+) MB", logs, re.MULTILINE)
    imports = sum(map(int, re.findall(r"^import time: +(\d+)", logs, re.MULTILINE))) / 1e6
    outside_jobs = one.cpu - sum(float(seconds) for seconds, _ in jobs)
    start_up, compiling = imports + outside_jobs, first.cpu - two.cpu
    warm_share = start_up / one.cpu
    first_share = (start_up + compiling) / (one.cpu + compiling)
    peak_mb = max(int(megabytes) for _, megabytes in jobs)
    idle, floor = nothing_to_do(scratch)

    print("| The shipped run | Measured | Target |\n|---|---|---|")
    row("First run, two cores", f"{first.wall:.0f} s, {len(jobs)} jobs")
    row("Later runs, one core and two", f"{one.wall:.0f} s and {two.wall:.0f} s")
    gain = one.wall / two.wall
    row("Two cores against one", f"{gain:.2f}×", "≥ 1.8×", gain >= 1.8)
    spent = f"{warm_share:.0%} (imports {imports:.0f} s, Snakemake {outside_jobs:.0f} s)"
    row("Start-up and imports, share of CPU time", spent, "≤ 25%", warm_share <= 0.25)
    spent = f"{first_share:.0%} (compiling {compiling:.0f} s)"
    row("The same with compiling, on the first run", spent, "≤ 25%", first_share <= 0.25)
    row("Largest job", f"{peak_mb} MB", "≤ 1,024 MB", peak_mb <= 1024)
    spent = f"{idle / floor:.2f}× ({idle:.2f} s and {floor:.2f} s)"
    row("Nothing to do, against a one-rule Snakefile", spent, "≤ 1.5×", idle <= 1.5 * floor)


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
