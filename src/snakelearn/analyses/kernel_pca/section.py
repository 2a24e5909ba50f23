import math

import pandas as pd

from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.kernels import NAMES, kernel_in_words, kernel_title
from snakelearn.report.wording import LEVEL, counted, is_tie, joined, p_value, percent, with_se

_PAIRS_SHOWN = 5
_LONGEST_FINDING = 290


def describe(results: Results) -> Section:
    facts, separation = results.facts, results.tables["separation"]
    plane, space = (rows.reset_index() for _, rows in separation.groupby("components"))
    blocks: list[Block] = [
        f"The components come from {counted(len(facts['y']), 'row')}, under "
        f"{joined(map(kernel_in_words, facts['kernels']))}. Separation is measured on "
        f"{counted(facts['scored'], 'other row')}, projected onto those components; always "
        f"guessing their commonest class would err on {percent(facts['guessing_error'], 0)}.",
        Picture(
            "components",
            "The sample on its first two components, by class.",
            f"One scatter plot for each kernel, with {len(facts['names'])} classes marked by "
            "colour and shape.",
        ),
        _separation_table(results),
        f"{_comparison(plane)} {_comparison(space)}",
    ]
    finding = _verdict(plane)
    if plane.error.min() >= facts["guessing_error"]:
        finding += (
            f" Guessing the commonest class does as well ({percent(facts['guessing_error'], 0)})."
        )
    several_pairs = len(results.tables["pairs"]) > 1
    if several_pairs:
        if (ties := _ties_with_hardest(results)) < 3:
            finding += f" The hardest pair there is {joined(facts['pair'])}"
            finding += f", tied with {counted(ties, 'other')}." if ties else "."
        blocks += [_hardest_pair(results), _pair_table(results)]
    if len(longer := f"{finding} {_verdict(space)}") < _LONGEST_FINDING:
        finding = longer
    return Section(
        "Kernel principal components",
        "Do kernel principal components separate the classes better than ordinary ones"
        f"{', and which two classes are hardest to tell apart' * several_pairs}?",
        finding,
        blocks,
    )


def _method(kernel: str) -> str:
    return "ordinary PCA" if kernel == "linear" else f"the {NAMES[kernel]} kernel"


def _outcome(row: pd.Series, other: pd.Series, p: float) -> str:
    return "ties with" if p >= LEVEL else "beats" if row.error < other.error else "loses to"


def _verdict(rows: pd.DataFrame) -> str:
    first, *others = (row for _, row in rows.iterrows())
    opening = f"On {'up to ' * (first.components > 2)}{first.components} components,"
    if not others:
        return f"{opening} {_method(first.kernel)} errs on {percent(first.error, 0)}."
    by_outcome: dict[str, list[str]] = {}
    for row in others:
        words = f"{_method(row.kernel)} ({percent(row.error, 0)})"
        by_outcome.setdefault(_outcome(first, row, row.p_first), []).append(words)
    claims = ", and ".join(f"{verb} {joined(words)}" for verb, words in by_outcome.items())
    return f"{opening} {_method(first.kernel)} ({percent(first.error, 0)} error) {claims}."


def _comparison(rows: pd.DataFrame) -> str:
    """Each kernel against the first, and against the one before it."""
    claims = []
    for position in range(1, len(rows)):
        row = rows.loc[position]
        tests = {0: row.p_first, position - 1: row.p_previous}
        outcomes = joined(
            f"{_outcome(row, rows.loc[other], p)} {_method(rows.kernel[other])} ({p_value(p)})"
            for other, p in tests.items()
        )
        claims.append(f"{_method(row.kernel)} {outcomes}")
    claims = claims or [f"the error is {percent(rows.error[0])}"]
    return f"With {rows.components[0]} components, {'; '.join(claims)}."


def _separation_table(results: Results) -> Tabular:
    separation = results.tables["separation"].sort_values("components", kind="stable")
    return Tabular(
        "In percent, with standard errors: the share of the feature space's variance that the "
        "components keep, the share of the components' variance that lies between classes, and "
        f"the error of a vote among {results.facts['neighbours']} nearest neighbours. A kernel "
        "with fewer components uses all that it has.",
        ["Kernel", "Components", "Variance kept", "Between classes", "Error"],
        [
            [
                kernel_title(row.kernel),
                str(row.components),
                f"{100 * row.variance:.1f}",
                with_se(100 * row.between, 100 * row.between_se),
                with_se(100 * row.error, 100 * row.error_se),
            ]
            for row in separation.itertuples()
        ],
        "separation",
    )


def _ties_with_hardest(results: Results) -> int:
    hardest, *others = results.tables["pairs"].itertuples()
    return sum(
        is_tie(pair.distance - hardest.distance, math.hypot(pair.distance_se, hardest.distance_se))
        for pair in others
    )


def _hardest_pair(results: Results) -> str:
    hardest, ties = results.tables["pairs"].iloc[0], _ties_with_hardest(results)
    certainty = "Every other pair is clearly further apart."
    if ties:
        certainty = (
            f"Within the uncertainty it ties with {counted(ties, 'other pair')}, so another "
            "sample may name another."
        )
    return (
        f"Classes {joined(results.facts['pair'])} are the hardest to separate on two components: "
        f"under the kernel that suits them best, their means are {hardest.distance:.2f} "
        f"within-class standard deviations apart. {certainty}"
    )


def _pair_table(results: Results) -> Tabular:
    kernels = [kernel["name"] for kernel in results.facts["kernels"]]
    return Tabular(
        "The closest pairs: the Mahalanobis distance between their means on two components.",
        ["Classes", *map(kernel_title, kernels), "Largest (s.e.)"],
        [
            [
                f"{pair['first']} and {pair['second']}",
                *(f"{pair[kernel]:.2f}" for kernel in kernels),
                with_se(pair["distance"], pair["distance_se"]),
            ]
            for pair in results.tables["pairs"].head(_PAIRS_SHOWN).to_dict("records")
        ],
        "pairs",
    )
