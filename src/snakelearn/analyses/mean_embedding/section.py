import pandas as pd

from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.wording import counted, is_tie, joined, number, percent, with_se


def describe(results: Results) -> Section:
    facts, summary = results.facts, results.tables["bandwidths"]
    first, second = facts["names"]
    units = ", in standard deviations" if facts["standardized"] else ""
    bayes = " The dashed line is the Bayes boundary." if "bayes_error" in facts else ""
    verdict = _verdict(summary)
    truth = ""
    if "bayes_error" in facts:
        closest = summary.loc[summary.true_error.idxmin()]
        truth = (
            f" Under the true distribution, σ = {number(closest.bandwidth, 2)} comes closest to "
            f"the Bayes rule: {percent(closest.true_error)} against "
            f"{percent(facts['bayes_error'])}."
        )
    blocks: list[Block] = [
        Picture(
            "embeddings",
            f"One row for each bandwidth σ{units}: the two embeddings on one colour scale, with "
            f"their points in white, and their difference, red where class {second} is larger "
            f"and blue where class {first} is.{bayes}",
            "A grid of heat maps: each class's embedding and their difference, by bandwidth.",
        ),
        _smoothing(summary, first, second),
        _table(results),
        f"{verdict} The least of several errors is a little optimistic.{truth}",
    ]
    return Section(
        "Mean embeddings of two classes",
        "What does the bandwidth σ do to each class's embedding, and does their difference find "
        "the boundary between the classes?",
        verdict + truth,
        blocks,
    )


def _verdict(summary: pd.DataFrame) -> str:
    best = summary.loc[summary.error.idxmin()]
    others = summary.drop(best.name)
    sentence = (
        f"Choosing the larger embedding has a class-balanced cross-validated error of "
        f"{percent(best.error)} at σ = {number(best.bandwidth, 2)}"
    )
    by_outcome: dict[str, list[str]] = {}
    for row in others.itertuples():
        outcome = "ties with" if is_tie(row.excess, row.excess_se) else "beats"
        by_outcome.setdefault(outcome, []).append(number(row.bandwidth, 2))
    claims = " and ".join(f"{verb} σ = {joined(values)}" for verb, values in by_outcome.items())
    return f"{sentence}, which {claims}." if claims else f"{sentence}."


def _smoothing(summary: pd.DataFrame, first: str, second: str) -> str:
    peaks = [
        f"at σ = {number(row.bandwidth, 2)}, class {first} has {counted(row.peaks_first, 'peak')} "
        f"and class {second} has {row.peaks_second}"
        for row in summary.iloc[sorted({0, len(summary) - 1})].itertuples()
    ]
    return (
        "A small σ keeps a bump for every few points, so the difference follows the noise. A "
        "large σ merges the bumps, until little more than the class means is left. "
        f"Here, {'; '.join(peaks)}."
    )


def _table(results: Results) -> Tabular:
    summary, known = results.tables["bandwidths"], "bayes_error" in results.facts
    return Tabular(
        "The error of choosing the class with the larger embedding, in percent. The "
        "cross-validated error weights the two classes alike, and has its standard error.",
        ["σ", "Peaks, by class", "Cross-validated error", *(["True error"] if known else [])],
        [
            [
                number(row.bandwidth, 2),
                f"{row.peaks_first} and {row.peaks_second}",
                with_se(100 * row.error, 100 * row.error_se),
                *([f"{100 * row.true_error:.1f}"] if known else []),
            ]
            for row in summary.itertuples()
        ],
        "bandwidths",
    )
