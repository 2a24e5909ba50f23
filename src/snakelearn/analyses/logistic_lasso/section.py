"""The report's account of a logistic lasso."""

import numpy as np
import pandas as pd

from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Heading, Picture, Section, Tabular
from snakelearn.report.wording import LEVEL, counted, joined, number, p_value, percent, with_se

PRINTED = 30


def describe(results: Results) -> Section:
    first, second = results.facts["classes"]
    coefficients = results.tables["coefficients"]
    software, tuned = coefficients["reference_from"][0], "cv" in results.tables
    gap = (coefficients["estimate"] - coefficients["reference"]).abs().max()
    return Section(
        title="Logistic lasso",
        question=f"Which features tell '{second}' from '{first}', and how close is our solver "
        f"to {software}?",
        finding=_finding(results, software),
        blocks=[
            *(_tuning(results) if tuned else []),
            *_coefficients(results),
            *_agreement(results, software, gap),
        ],
    )


def _finding(results: Results, software: str) -> str:
    features, ours = results.tables["coefficients"][1:], results.tables["solvers"].iloc[0]
    text = f"At λ = {number(ours['lambda'])} the lasso keeps {ours['selected']:,} of "
    text += counted(len(features), "feature")
    if ours["selected"] > 0 and not results.facts["image_shape"]:
        text += f", led by {joined(_largest(features)['term'])}"
    if "test" in results.tables:
        model, baseline = (row for _, row in results.tables["test"].iterrows())
        text += (
            f". Refitted without {counted(results.facts['test_rows'], 'held-out row')}, it "
            f"misclassifies {percent(model['error'])} of them and {_against_guessing(results)} "
            f"guessing ({percent(baseline['error'])})"
        )
    # Per standard deviation, so that the features' units do not matter.
    gap = np.abs(features["per_sd"] - results.facts["reference_per_sd"][1:]).max()
    if np.isfinite(gap):
        text += f". Its standardised coefficients are within {number(gap, 2)} of {software}'s"
    return f"{text}."


def _largest(features: pd.DataFrame) -> pd.DataFrame:
    kept = features[features["estimate"] != 0]
    return kept.loc[kept["per_sd"].abs().nlargest(3).index]


def _against_guessing(results: Results) -> str:
    if not results.facts["p_value"] < LEVEL:
        return "ties with"
    model, baseline = results.tables["test"]["error"]
    return "beats" if model < baseline else "does worse than"


def _tuning(results: Results) -> list[Block]:
    facts, curve, test = results.facts, results.tables["cv"], results.tables["test"]
    best, lean = (curve[curve["rule"].str.contains(rule)].iloc[0] for rule in ("min", "1se"))
    model, baseline = test.iloc[0], test.iloc[1]
    verdict = _against_guessing(results)
    return [
        Heading("Choosing the penalty"),
        f"In {facts['folds']}-fold cross-validation on {counted(facts['rows'], 'row')}, "
        f"the deviance is least at λ = {number(best['lambda'])}, where it is "
        f"{with_se(best['error'], best['se'])} with {counted(best['selected'], 'feature')}. "
        f"The largest λ within one standard error of that is {number(lean['lambda'])}, with "
        f"{lean['selected']:,}. The fit below uses the "
        f"{'first' if facts['rule'] == 'min' else 'second'}.",
        Picture(
            "path",
            "Left: each coefficient as the penalty changes, with the largest in the chosen fit "
            "named. Right: cross-validated deviance, with a band of one standard error. The "
            "dotted line is the chosen λ.",
            "Coefficient paths that shrink to zero as λ grows, beside a curve of deviance "
            f"against λ that is lowest at {number(best['lambda'])}.",
        ),
        f"To test the procedure, it is run again without {counted(facts['test_rows'], 'row')}. It "
        f"misclassifies {percent(model['error'])} of those, and always naming the commoner class "
        "misclassifies "
        f"{percent(baseline['error'])}. The lasso {verdict} that baseline "
        f"({p_value(facts['p_value'])}, paired test).",
        Tabular(
            "Performance on the held-out rows, with standard errors in brackets.",
            ["Model", "Error", "95% interval", "Deviance", "AUC"],
            [
                [
                    name,
                    percent(row["error"]),
                    f"{percent(row['error_low'])} to {percent(row['error_high'])}",
                    with_se(row["deviance"], row["deviance_se"]),
                    with_se(row["auc"], row["auc_se"]),
                ]
                for name, row in (("Logistic lasso", model), ("Intercept only", baseline))
            ],
            csv="test",
        ),
    ]


def _coefficients(results: Results) -> list[Block]:
    facts, features = results.facts, results.tables["coefficients"][1:]
    kept = features[features["estimate"] != 0]
    largest = _largest(features)
    text = f"The fit to {counted(facts['rows'], 'row')} sets every coefficient to zero at this λ."
    if len(kept):
        sizes = joined(f"{row.term} ({number(row.per_sd, 2)})" for row in largest.itertuples())
        text = (
            f"The fit to {counted(facts['rows'], 'row')} keeps {counted(len(kept), 'feature')} "
            f"and sets {len(features) - len(kept):,} to zero. A positive coefficient favours "
            f"'{facts['classes'][1]}'. Per standard deviation, the log odds move most with {sizes}."
        )
    if facts["separates"]:
        text += (
            " The fit separates these rows perfectly, so only the penalty keeps the coefficients "
            "finite, and their size says more about λ than about the data."
        )
    left = "each pixel's coefficient" if facts["image_shape"] else "the largest coefficients"
    return [
        Heading("Coefficients"),
        text,
        Picture(
            "coefficients",
            f"Left: {left}. Right: ours against {features['reference_from'].iloc[0]}'s; points on "
            "the line agree.",
            f"A chart of {left}, {len(kept):,} being non-zero, beside a scatter plot of the "
            "coefficients from the two solvers.",
        ),
    ]


def _agreement(results: Results, software: str, gap: float) -> list[Block]:
    coefficients, solvers = results.tables["coefficients"], results.tables["solvers"]
    ours = solvers.iloc[0]
    text = f"Our fit meets the optimality (KKT) conditions to {number(ours['kkt_residual'], 2)}"
    if len(solvers) == 1:
        text += f". {software} did not converge at a tight tolerance, so it offers no comparison."
    else:
        theirs = solvers.iloc[1]
        disputed = ((coefficients["estimate"] != 0) != (coefficients["reference"] != 0))[1:].sum()
        choice = f"differ on {counted(disputed, 'feature')}" if disputed else "are the same"
        objectives = " against ".join(dict.fromkeys(f"{each:.9f}" for each in solvers["objective"]))
        objectives += "" if "against" in objectives else " for both"
        text += (
            f", and {software}'s, at a tight tolerance, to {number(theirs['kkt_residual'], 2)}. "
            f"The largest difference in a coefficient is {number(gap, 2)}, the selected features "
            f"{choice}, and the objective is {objectives}."
        )
        if disputed and abs(ours["objective"] - theirs["objective"]) < 1e-9:
            text += " Equal objectives mean that the data do not settle that choice."
    if software != "glmnet":
        text += " glmnet is not installed here, so scikit-learn stands in for it."
    which = (
        "The" if len(coefficients) <= PRINTED else f"The first {PRINTED} of {len(coefficients):,}"
    )
    return [
        Heading(f"Agreement with {software}"),
        text,
        Tabular(
            f"{which} coefficients, on the features' own scale.",
            ["Term", "snakelearn", software, "Difference"],
            [
                [
                    row.term,
                    number(row.estimate, 6),
                    number(row.reference, 6),
                    number(row.estimate - row.reference, 1),
                ]
                for row in coefficients[:PRINTED].itertuples()
            ],
            csv="coefficients",
        ),
    ]
