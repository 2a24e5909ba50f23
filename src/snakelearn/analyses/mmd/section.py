import math

import pandas as pd

from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.kernels import NAMES, kernel_in_words, kernel_title
from snakelearn.report.wording import LEVEL, is_tie, joined, number, p_value, percent, with_se

_GOOD_POWER = 0.8


def describe(results: Results) -> Section:
    facts, tests, power = results.facts, results.tables["tests"], results.tables["power"]
    (first, second), permutations = facts["names"], len(results.tables["null"])
    origin = f", the hardest pair of the study {facts['pair_from']}" if facts["pair_from"] else ""
    floor = ""
    if (tests.p_value == 1 / (1 + permutations)).all():
        floor = (
            f"No permutation reaches the observed statistic, so p is at its floor of "
            f"1/{1 + permutations:,}, and the distance from the null says more."
        )
    blocks: list[Block] = [
        f"The test compares {facts['counts'][0]:,} rows of class {first} with "
        f"{facts['counts'][1]:,} of class {second}{origin}, under "
        f"{joined(map(kernel_in_words, facts['kernels']))}.",
        _test_table(tests, permutations),
        floor or _verdict(results),
        Picture(
            "null",
            "The statistic under permuted labels, and as observed.",
            "A histogram of permuted statistics for each kernel, with a vertical line at the "
            "observed value.",
        ),
    ]
    finding = _verdict(results)
    if len(power):
        by_kernel = [rows for _, rows in power.groupby("kernel", sort=False)]
        gains = [_gain(rows, tests.kernel[0]) for rows in by_kernel[1:]]
        finding += f" {gains[-1][0]}." if gains else f" {_reach(by_kernel)}"
        blocks += [
            Picture(
                "power",
                f"Rejections at the 5% level in {facts['reps']:,} tests of "
                f"{facts['power_permutations']} permutations for each size, drawn from "
                f"{facts['pool']:,} rows. Bars are two Monte Carlo standard errors.",
                "Two line charts of the rejection rate against sample size, one line for each "
                "kernel: power on the left, and level on the right.",
            ),
            " ".join([_reach(by_kernel), *(f"{claim}: {why}." for claim, why in gains)]),
            _level(by_kernel, facts["reps"]),
        ]
    else:
        blocks.append("There are too few independent rows to estimate the power and the level.")
    return Section(
        "A kernel two-sample test",
        "Do the two classes come from different distributions, and how many rows does it take "
        "to tell?",
        finding,
        blocks,
    )


def _verdict(results: Results) -> str:
    tests = results.tables["tests"]
    pair = joined(results.facts["names"])
    rejected = tests[tests.p_value <= LEVEL]
    if rejected.empty:
        return (
            f"The test finds no difference between classes {pair} ({p_value(tests.p_value.min())})."
        )
    under = ""
    if len(rejected) < len(tests):
        under = f" under the {joined(NAMES[name] for name in rejected.kernel)} kernel only"
    distances = " to ".join(dict.fromkeys(f"{z:.1f}" for z in rejected.z.agg(["min", "max"])))
    return (
        f"Classes {pair} differ{under} ({p_value(rejected.p_value.max())}): the statistic lies "
        f"{distances} null standard deviations above the null mean."
    )


def _test_table(tests: pd.DataFrame, permutations: int) -> Tabular:
    return Tabular(
        f"The unbiased MMD², and where it stands among {permutations:,} permutations.",
        ["Kernel", "MMD²", "Null s.d.", "Null s.d.s above the mean", "p"],
        [
            [
                kernel_title(test.kernel),
                number(test.statistic),
                number(test.null_sd, 2),
                number(test.z),
                f"{test.p_value:.3g}",
            ]
            for test in tests.itertuples()
        ],
        "tests",
    )


def _reach(by_kernel: list[pd.DataFrame]) -> str:
    kernels_at: dict[str, list[str]] = {}
    for rows in by_kernel:
        enough = rows["size"][rows.power >= _GOOD_POWER]
        when = f"by {enough.min()} rows a class" if len(enough) else "at no size tried"
        kernels_at.setdefault(when, []).append(f"the {NAMES[rows.kernel.iloc[0]]} kernel")
    if list(kernels_at) == ["at no size tried"]:
        return f"Power stays under {percent(_GOOD_POWER, 0)} at every size tried."
    reached = (
        f"{when} under {joined(kernels)}" if len(kernels_at) > 1 else when
        for when, kernels in kernels_at.items()
    )
    every = " under every kernel" if len(kernels_at) == 1 < len(by_kernel) else ""
    return f"Power reaches {percent(_GOOD_POWER, 0)} {joined(reached)}{every}."


def _gain(rows: pd.DataFrame, baseline: str) -> tuple[str, str]:
    """How a kernel's power compares with the first kernel's, and the evidence."""
    gain, se = rows.gain.mean(), math.hypot(*rows.gain_se) / len(rows)
    verb = "ties with" if is_tie(gain, se) else "beats" if gain > 0 else "loses to"
    return (
        f"In power, the {NAMES[rows.kernel.iloc[0]]} kernel {verb} the {NAMES[baseline]} one"
        + ("" if is_tie(gain, se) else f", by {number(100 * abs(gain), 2)} points"),
        f"averaged over the sizes, the paired gain is {with_se(100 * gain, 100 * se)} points",
    )


def _level(by_kernel: list[pd.DataFrame], reps: int) -> str:
    tests = reps * len(by_kernel[0])
    se = math.sqrt(LEVEL * (1 - LEVEL) / tests)
    levels = [rows.level.mean() for rows in by_kernel]
    verdict = "The test holds its level."
    if max(levels) > LEVEL + 2 * se:
        verdict = "That is more than two standard errors above 5%."
    return (
        f"With both samples from one class, {joined(map(percent, levels))} of {tests:,} tests "
        f"reject{', kernel by kernel' if levels[1:] else ''} (standard error {percent(se)}). "
        f"{verdict}"
    )
