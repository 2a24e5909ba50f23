"""The report's account of a sparse regression."""

import numpy as np
import pandas as pd

from snakelearn.analyses.simulation.names import in_sentence
from snakelearn.analyses.sparse_regression.names import NAMES
from snakelearn.analyses.study import Results
from snakelearn.arrays import Floats, Ints
from snakelearn.report.blocks import Block, Heading, Picture, Section, Tabular
from snakelearn.report.wording import NOT_AVAILABLE, counted, is_tie, joined, number, with_se

PRINTED = 25
MOST_LISTED = 6


def describe(results: Results) -> Section:
    test = results.tables["test"].set_index("method")
    finding = _finding(test[:-1], results.facts["test_rows"])
    terms, _, _, always = _selected(results)
    if len(always) and _beats_the_mean(test[:-1]):
        finding += (
            f" Of the features, {joined(terms[always[:3]])} weigh{'s' * (len(always) == 1)} most."
        )
    return Section(
        title="Sparse regression",
        question=f"Which features predict '{results.facts['target']}', and how well?",
        finding=finding,
        blocks=[*_prediction(results, test), *_selection(results), *_tuning(results)],
    )


def _named(methods: pd.Index) -> str:
    return joined(map(in_sentence, methods))


def _ties(rows: pd.DataFrame, column: str) -> pd.Index:
    return rows.index[[is_tie(*pair) for pair in rows[[column, f"{column}_se"]].to_numpy()]]


def _beats_the_mean(methods: pd.DataFrame) -> bool:
    best = methods.loc[methods["mse"].idxmin()]
    return best["gain"] > 0 and not is_tie(best["gain"], best["gain_se"])


def _finding(methods: pd.DataFrame, test_rows: int) -> str:
    name = methods["mse"].idxmin()
    best, others = methods.loc[name], methods.drop(name)
    r2 = f"held-out R² of {with_se(best['r2'], best['r2_se'])}"
    if not _beats_the_mean(methods):
        return (
            f"No method predicts clearly better than the mean: the best held-out R², "
            f"{number(round(best['r2'], 2))}, is within what chance allows on {test_rows:,} rows."
        )
    tied = _ties(others, "excess")
    if others.empty:
        return f"{NAMES[name]} beats the mean, with a {r2}."
    if tied.empty:
        return f"{NAMES[name]} predicts best, with a {r2}, clearly ahead of the other methods."
    rivals = f"it ties with {_named(tied)}"
    if len(tied) == len(others):
        rivals = f"the {len(methods)} methods tie"
    return f"{NAMES[name]} has the least error, with a {r2}, but {rivals}."


def _prediction(results: Results, test: pd.DataFrame) -> list[Block]:
    facts, models, methods = results.facts, results.tables["models"], test[:-1]
    best = methods["mse"].idxmin()
    text = (
        f"Each method is tuned and fitted on {counted(facts['rows'] - facts['test_rows'], 'row')} "
        f"and scored on the other {facts['test_rows']:,}. {NAMES[best]} has a root mean squared "
        f"error of {number(test['mse'][best] ** 0.5)}, against "
        f"{number(test['mse'].iloc[-1] ** 0.5)} for the training mean."
    )
    others = methods.drop(best)
    tied = _ties(others, "excess")
    if np.isnan(test["mse_se"][best]):
        text += " One held-out group gives no standard error, so the methods cannot be ranked."
    elif len(tied):
        text += f" Row by row, it is within two standard errors of {_named(tied)}, which is a tie."
    if len(tied) < len(others):
        text += f" It is clearly better than {_named(others.drop(tied).index)}."
    models = models.set_index("method").reindex(test.index).fillna({"selected": 0})
    rows = [
        [
            NAMES[method],
            number(models["lambda"][method]),
            f"{models['selected'][method]:,.0f}",
            with_se(row["mse"], row["mse_se"]),
            NOT_AVAILABLE if method == best else with_se(row["excess"], row["excess_se"]),
            NOT_AVAILABLE if method == test.index[-1] else with_se(row["r2"], row["r2_se"]),
        ]
        for method, row in test.iterrows()
    ]
    return [
        Heading("Prediction"),
        text,
        Tabular(
            "Held-out mean squared error (MSE), its excess over the best method's, and R² against "
            "the training mean, with standard errors. λ and the number of features are those of "
            "the final fit to all rows.",
            ["Method", "λ", "Features", "MSE", "Excess", "R²"],
            rows,
            csv="test",
        ),
        Picture(
            "errors",
            "Held-out error, with bars of two standard errors. The methods err on much the same "
            "rows, so their paired differences (right) are what tells them apart.",
            f"Dots with error bars for each method and the mean-only baseline. {NAMES[best]} has "
            "the least error of the methods.",
        ),
    ]


def _selected(results: Results) -> tuple[np.ndarray, Floats, Ints, Ints]:
    """The features, their sizes, and those that any and all methods select, largest first."""
    coefficients, methods = results.tables["coefficients"], results.tables["models"]["method"]
    # Indexed [feature, method], without the intercept.
    sizes = coefficients["per_sd"].to_numpy().reshape(len(methods), -1).T[1:]
    terms = coefficients["term"].to_numpy()[1 : 1 + len(sizes)]
    order = np.argsort(-np.abs(sizes).mean(axis=1), kind="stable")
    ever, always = (order[keeps(sizes[order] != 0, axis=1)] for keeps in (np.any, np.all))
    return terms, sizes, ever, always


def _selection(results: Results) -> list[Block]:
    terms, sizes, ever, always = _selected(results)
    methods = results.tables["models"]["method"]
    fitted = f"Fitted to all {results.facts['rows']:,} rows,"
    if not len(ever):
        return [Heading("Selected features"), f"{fitted} no method selects any feature."]
    subject = "every method" if len(methods) > 1 else _named(methods)
    text = f"{fitted} the methods have no feature in common."
    if len(always):
        lead = "" if len(always) <= MOST_LISTED else f"{len(always):,} features, led by "
        text = f"{fitted} {subject} selects {lead}{joined(terms[always[:MOST_LISTED]])}."
    if len(ever) > len(always):
        text += f" The methods disagree on {counted(len(ever) - len(always), 'feature')}."
    if len(ever) < len(terms):
        text += f" Of the {len(terms):,} features, {len(terms) - len(ever):,} never enter"
        text += "s." if len(terms) - len(ever) == 1 else "."
    text += " Correlated features can stand in for one another, so one left out may still matter."
    which = "The coefficients" if len(ever) <= PRINTED else f"The {PRINTED} largest coefficients"
    return [
        Heading("Selected features"),
        text,
        Tabular(
            f"{which}, as the change in '{results.facts['target']}' per standard deviation of the "
            "feature. A dash marks a feature left out. The CSV file also has them per unit.",
            ["Feature", *(NAMES[method] for method in methods)],
            [
                [terms[j], *(number(size) if size else NOT_AVAILABLE for size in sizes[j])]
                for j in ever[:PRINTED]
            ],
            csv="coefficients",
        ),
    ]


def _tuning(results: Results) -> list[Block]:
    if "cv" not in results.tables:
        return []
    facts, curves = results.facts, results.tables["cv"]
    best, lean = (curves[curves["rule"].str.contains(rule)] for rule in ("min", "1se"))
    counts = joined(
        f"{most:,} to {fewest:,} for {in_sentence(method)}"
        for method, most, fewest in zip(
            best["method"], best["selected"], lean["selected"], strict=True
        )
    )
    text = (
        f"Going from the λ of least {facts['folds']}-fold cross-validated error to the largest "
        f"within one standard error of it takes the number of features from {counts}. The fits "
        f"above use the {'first' if facts['rule'] == 'min' else 'second'} rule."
    )
    if "elastic_net" in set(best["method"]):
        text += f" The elastic net has α = {number(facts['alpha'])}."
    if "adaptive_lasso" in set(best["method"]):
        text += (
            " The adaptive lasso's weights have seen every fold, so its curve is optimistic: "
            "compare the methods by their held-out errors, which are not."
        )
    return [
        Heading("Choosing the penalty"),
        text,
        Picture(
            "paths",
            "Above: each coefficient as the penalty changes, with the largest named. Below: "
            "cross-validated error, with a band of one standard error. The dotted line is the "
            "chosen λ.",
            "For each penalised method, coefficient paths that shrink to zero as λ grows, above "
            "its curve of error against λ.",
        ),
    ]
