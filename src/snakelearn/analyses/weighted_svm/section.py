from typing import Any

import numpy as np

from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.kernels import kernel_in_words
from snakelearn.report.wording import LEVEL, counted, number, p_value, percent

_LARGEST_GAP = 1e-3
_SOLVERS = {"dual": "Dual (quadprog)", "primal": "Primal (SciPy)"}
_ROWS = {"all": "All", "heavy": "Heavy", "light": "Other"}
_FITS = ("weighted", "unweighted")


def describe(results: Results) -> Section:
    facts, rows = results.facts, results.tables["rows"]
    # The fits are compared on the grid where there is one, and otherwise on the rows.
    values = facts.get("surfaces", rows)
    where = "of the grid" if "plane" in facts else "of the rows"
    alike = np.mean((values["dual"] > 0) == (values["primal"] > 0))
    moved = np.mean((values["dual"] > 0) != (values["unweighted"] > 0))
    verdict = "do not agree"
    if abs(facts["gap"]) <= _LARGEST_GAP:
        verdict = "agree" if alike >= 0.99 else "agree only in their objectives"
    agreement = (
        f"The primal and the dual {verdict}: their relative gap is {number(facts['gap'], 1)}, and "
        f"they classify {percent(alike, 2)} {where} alike."
    )
    effect = "No row is weighted."
    if facts["weighted"]:
        effect = f"The weights change the predicted class on {percent(moved)} {where}."
    loose = ""
    if facts["support"] == facts["at_cap"]:
        loose = " No support vector pins the margin, so a whole interval of intercepts is optimal."
    blocks: list[Block] = [
        f"The fit uses {counted(len(rows), 'row')} and {kernel_in_words(facts['kernel'])}, with "
        f"C = {number(facts['C'])}, that is λ = {number(1 / (2 * len(rows) * facts['C']))}. "
        f"It has {counted(facts['support'], 'support vector')}, {facts['at_cap']:,} of them at "
        f"the upper bound. Positive decision values stand for class {facts['names'][1]}.",
        _solver_table(results),
        f"{agreement} The true minimum lies between the two objectives. Their decision values "
        f"differ by at most {number((rows.dual - rows.primal).abs().max(), 1)} on the rows, and "
        f"the dual breaks no KKT condition by more than {number(facts['violation'], 1)}.{loose}",
        _picture(results),
        _effect_of_weights(results, effect),
    ]
    if facts["weighted"]:
        blocks.append(_error_table(results))
    if true := facts.get("true_errors"):
        blocks.append(
            f"Under the true distribution, where every point counts alike, the fit errs on "
            f"{percent(true['dual'])} of new points, against {percent(true['unweighted'])} "
            f"without weights and {percent(true['bayes'])} for the Bayes rule."
        )
    return Section(
        "A weighted support vector machine",
        "Do the primal and the dual give the same classifier, and what do the weights do to it?",
        f"{agreement} {effect}",
        blocks,
    )


def _solver_table(results: Results) -> Tabular:
    return Tabular(
        "The same problem, solved twice.",
        ["Solver", "Objective", "Intercept", "Training errors"],
        [
            [
                _SOLVERS[fit.solver],
                number(fit.objective, 7),
                number(fit.intercept, 5),
                f"{fit.training_errors:,}",
            ]
            for fit in results.tables["fits"].itertuples()
        ],
        "fits",
    )


def _picture(results: Results) -> Picture:
    facts = results.facts
    if "plane" in facts:
        left, right = "the boundaries of the primal and the dual", "the dual's boundary"
        left += ", with each side tinted as the class that it predicts"
        right += " beside the unweighted one" if facts["weighted"] else ""
        right += "" if facts["plane"]["bayes"] is None else ", with the Bayes boundary"
    else:
        left = "each row's decision value from the primal against that from the dual"
        right = "the value with weights against that without"
        right = right if facts["weighted"] else "each row's multiplier"
    rings = " Rings mark heavy rows: those above the mean weight." if facts["heavy"].any() else ""
    return Picture(
        "fits",
        f"Left: {left}. Right: {right}.{rings}",
        f"Two scatter plots of the rows by class, showing {left}, and {right}.",
    )


def _effect_of_weights(results: Results, effect: str) -> str:
    facts, rows = results.facts, results.tables["rows"]
    errors = results.tables["errors"].set_index("rows")
    if not facts["weighted"]:
        return (
            "Every weight is 1, so this is the ordinary SVM; the option “weights” names a column "
            "of them. Its cross-validated error, with a 95% interval, is "
            f"{_with_interval(errors.loc['all'], 'weighted')}."
        )
    sentences = [effect]
    if (heavy := facts["heavy"]).any():
        wrong = (rows[["dual", "unweighted"]] > 0).ne(facts["y"], axis=0)
        sentences.append(
            f"Of the {counted(heavy.sum(), 'heavy row')}, the fit misclassifies "
            f"{wrong.dual[heavy].sum():,} with the weights and {wrong.unweighted[heavy].sum():,} "
            f"without; of the others, {wrong.dual[~heavy].sum():,} and "
            f"{wrong.unweighted[~heavy].sum():,}."
        )
    outcomes = []
    for name, words in (("heavy", "the heavy rows"), ("all", "all rows")):
        if name in errors.index:
            row = errors.loc[name]
            change = "lower" if row.weighted < row.unweighted else "raise"
            outcome = f"the weights {change} the error" if row.p_value < LEVEL else "the fits tie"
            outcomes.append(f"on {words} {outcome} ({p_value(row.p_value)})")
    return f"{' '.join(sentences)} In cross-validation, {', and '.join(outcomes)}."


def _with_interval(row: Any, fit: str) -> str:
    return f"{percent(row[fit])} ({100 * row[f'{fit}_low']:.1f}–{100 * row[f'{fit}_high']:.1f})"


def _error_table(results: Results) -> Tabular:
    return Tabular(
        "Cross-validated error, with 95% intervals and a paired test.",
        ["Rows", "Count", "With weights", "Without weights", "Test"],
        [
            [
                _ROWS[row["rows"]],
                f"{row['count']:,}",
                *(_with_interval(row, fit) for fit in _FITS),
                p_value(row["p_value"]),
            ]
            for row in results.tables["errors"].to_dict("records")
        ],
        "errors",
    )
