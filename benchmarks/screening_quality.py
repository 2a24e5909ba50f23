"""Print `holp_stepwise` beside `isis` and the oracle: `python benchmarks/screening_quality.py`.

The first design is the shipped study, with its name, its seed and its 1,000 repetitions.
"""

import argparse

from threadpoolctl import threadpool_limits

from snakelearn.analyses.direct import run_study
from snakelearn.analyses.simulation.names import scenario_name
from snakelearn.report.wording import is_tie, with_se

METHODS = ["holp_stepwise", "isis", "oracle"]
KEYS = ("covariance", "n", "p", "rho", "sigma")
SHIPPED = ("factor", 200, 1000, 0.8, 1)
OTHERS = [
    ("identity", 100, 500, 0, 1),
    ("identity", 100, 500, 0, 2),
    ("identity", 400, 2000, 0, 3),
    ("identity", 200, 50, 0, 0.5),
    ("identity", 100, 20, 0, 4),
    ("ar1", 60, 300, 0.5, 1),
    ("ar1", 100, 500, 0.8, 2),
    ("ar1", 200, 1000, 0.6, 1),
    ("ar1", 200, 50, 0.6, 1),
    ("ar1", 200, 50, 0.6, 4),
    ("equicorrelated", 100, 500, 0.5, 2),
    ("equicorrelated", 200, 1000, 0.5, 1),
    ("equicorrelated", 400, 200, 0.8, 0.5),
    ("equicorrelated", 100, 30, 0.8, 2),
]


def row(settings: tuple, reps: int, seed: int) -> list[str]:
    design = dict(zip(KEYS, settings, strict=True))
    options = {"design": design, "methods": METHODS, "reps": reps}
    tables = run_study("simulation", name="screening-simulation", seed=seed, **options).tables
    summary, gap = tables["summary"].set_index("method"), tables["differences"].iloc[0]
    cells = [scenario_name(design, KEYS)]
    for measure, methods in (("l2", METHODS), ("false_negatives", METHODS[:2])):
        cells += [with_se(*summary.loc[name, [measure, f"{measure}_se"]]) for name in methods]
        lead, se = gap[measure], gap[f"{measure}_se"]
        cells.append("tie" if is_tie(lead, se) else "better" if lead < 0 else "**worse**")
    return cells + [f"{summary['selected'][name]:.1f}" for name in METHODS[:2]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--reps", type=int, default=200, help="of each other design")
    arguments = parser.parse_args()
    errors, misses = "‖Δβ‖₂: HOLP | ISIS | oracle | HOLP is", "#FN: HOLP | ISIS | HOLP is"
    print(f"| Design | {errors} | {misses} | #S: HOLP | ISIS |")
    print("|---" * 10 + "|")
    with threadpool_limits(1):
        for settings in [SHIPPED, *OTHERS]:
            reps = 1000 if settings == SHIPPED else arguments.reps
            print(f"| {' | '.join(row(settings, reps, arguments.seed))} |", flush=True)


if __name__ == "__main__":
    main()
