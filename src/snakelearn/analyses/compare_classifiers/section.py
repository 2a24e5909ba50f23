"""The report's account of which classifier wins."""

from typing import Any

import numpy as np
import pandas as pd

from snakelearn.analyses.compare_classifiers.fits_section import graph_blocks, one_feature_blocks
from snakelearn.analyses.compare_classifiers.naming import (
    TITLES,
    capitalised,
)
from snakelearn.analyses.study import Results
from snakelearn.errors import listed
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.wording import (
    LEVEL,
    counted,
    is_tie,
    joined,
    number,
    p_value,
    percent,
    with_se,
)

_SYMBOLS = {"penalty": "ρ", "gamma": "γ"}
_MOST_SETTINGS = 6


def describe(results: Results) -> Section:
    facts, metrics = results.facts, results.tables["metrics"]
    ranked = metrics.sort_values("accuracy", ascending=False, kind="stable")
    rows = facts["confusion"][0, 0].sum()
    whole = f", and each group of '{facts['group']}' stays in one fold" if facts["group"] else ""
    blocks: list[Block] = [
        f"All methods share the same {facts['folds']} stratified folds of the {rows:,} rows"
        f"{whole}. {_inputs(results)}",
        _metrics_table(metrics),
        _comparison(ranked, facts),
        Picture(
            "accuracy",
            "Accuracy of each method, cross-validated and by resubstitution.",
            "A dot and an interval for each method; the highest is at "
            f"{percent(ranked['accuracy'].max())}.",
        ),
        _confusions(ranked, facts),
        *(
            Picture(
                name,
                f"Confusion tables {scheme}, shaded by the share of each true class.",
                f"For each method, counts of true against predicted classes {scheme}.",
            )
            for name, scheme in (
                ("confusion", "under cross-validation"),
                ("resubstitution", "by resubstitution"),
            )
        ),
        "Each training fold tunes every method afresh. Where a value ranges widely over the folds, "
        "the data say little about it.",
        _tuning_table(results),
    ]
    if "graphs" in facts:
        blocks += graph_blocks(facts)
    if "regions" in results.tables:
        blocks += one_feature_blocks(results)
    return Section(
        title="Classifiers compared",
        question=f"Which classifier best tells the {len(facts['names'])} classes of "
        f"'{facts['target']}' apart?",
        finding=_finding(ranked, facts),
        blocks=blocks,
    )


def _titles(methods: Any) -> str:
    return joined(TITLES[method] for method in methods)


def _finding(ranked: pd.DataFrame, facts: dict[str, Any]) -> str:
    best = ranked.iloc[0]
    tied = ranked[ranked["p_against_best"] > LEVEL]
    accuracy, baseline = percent(best["accuracy"]), percent(facts["commonest_share"])
    if facts["p_against_commonest"] > LEVEL or best["accuracy"] < facts["commonest_share"]:
        return (
            f"No method clearly beats always naming the commonest class ({baseline}): the "
            f"highest cross-validated accuracy is {accuracy}."
        )
    if len(tied) > 1:
        names = _titles(tied["method"]) if len(tied) <= 3 else f"{len(tied)} methods"
        lead = f"{names} tie for first place, at {_span(tied['accuracy'])} cross-validated accuracy"
    else:
        verb = "wins, with" if len(ranked) > 1 else "reaches"
        lead = f"{TITLES[best['method']]} {verb} {accuracy} cross-validated accuracy"
    text = f"{capitalised(lead)} (macro F {_span(tied['f1'], '{:.2f}'.format)})."
    rest = ranked.drop(tied.index)
    if rest.empty:
        return text
    others = "The others" if len(rest) > 1 else capitalised(_titles(rest["method"]))
    handicap = ", on one feature," if rest["method"].isin(facts["one_feature"]).all() else ""
    return f"{text} {others}{handicap} reach{'es' * (len(rest) == 1)} {_span(rest['accuracy'])}."


def _span(values: pd.Series, write: Any = percent) -> str:
    return " to ".join(dict.fromkeys([write(values.min()), write(values.max())]))


def _inputs(results: Results) -> str:
    facts, tuning = results.facts, results.tables["tuning"]
    if not facts["one_feature"]:
        return f"They all use {counted(len(facts['features']), 'feature')}."
    chosen = tuning.dropna().drop_duplicates("fold").query("fold != 'all'")["feature"]
    which = f"'{facts['feature']}'"
    if not (chosen == facts["feature"]).all():
        which = (
            f"chosen anew in each training fold. On all the rows it is {which}, as in "
            f"{(chosen == facts['feature']).sum()} of the folds"
        )
    text = f"The input of {_titles(facts['one_feature'])} is one feature, {which}."
    if len(facts["one_feature"]) < len(results.tables["metrics"]) and len(facts["features"]) > 1:
        text += (
            f" The other methods use all {len(facts['features']):,}, so a gap between the two "
            "sets reflects their inputs as well as their rules."
        )
    return text


def _metrics_table(metrics: pd.DataFrame) -> Tabular:
    macro = ("recall", "precision", "f1")
    return Tabular(
        "Cross-validated accuracy and macro-averaged recall, precision and F, with bootstrap "
        "standard errors. Resubstitution scores a method on the rows that it was fitted to.",
        [
            "Method",
            "Accuracy",
            "Recall",
            "Precision",
            "F",
            "Resubstitution recall,\u00a0precision,\u00a0F",
        ],
        [
            [
                capitalised(TITLES[row["method"]]),
                *(with_se(row[name], row[f"{name}_se"]) for name in ("accuracy", *macro)),
                ",\u00a0".join(f"{row[f'resubstitution_{name}']:.2f}" for name in macro),
            ]
            for _, row in metrics.iterrows()
        ],
        csv="metrics",
    )


def _comparison(ranked: pd.DataFrame, facts: dict[str, Any]) -> str:
    best, rest = ranked.iloc[0], ranked.iloc[1:]
    sentences = [
        f"{capitalised(TITLES[best['method']])} has an accuracy of {percent(best['accuracy'])} "
        f"(95% interval {percent(best['accuracy_low'])} to {percent(best['accuracy_high'])}), "
        f"against {percent(facts['commonest_share'])} for always naming the commonest class."
    ]
    tie = rest["p_against_best"] > LEVEL
    for verdict, rows in (("ties with", rest[tie]), ("beats", rest[~tie])):
        tests = [f"{TITLES[r.method]} ({p_value(r.p_against_best)})" for r in rows.itertuples()]
        sentences += [f"It {verdict} {joined(tests)}."] if tests else []
    if len(rest):
        sentences.append("These are paired tests, not adjusted for their number.")
    fairest = ranked.loc[ranked["f1"].idxmax()]
    if fairest["f1"] > best["f1"]:
        tied = is_tie(fairest["f1"] - best["f1"], fairest["f1_difference_se"])
        sentences.append(
            f"By macro F, which weighs all classes equally, {TITLES[fairest['method']]} "
            f"{'ties with' if tied else 'beats'} {TITLES[best['method']]}: {fairest['f1']:.3f} "
            f"against {best['f1']:.3f}."
        )
    gaps = ranked["resubstitution_accuracy"] - ranked["accuracy"]
    if gaps.max() > 0:
        sentences.append(
            f"Resubstitution flatters {TITLES[ranked['method'][gaps.idxmax()]]} most, by "
            f"{100 * gaps.max():.1f} points of accuracy."
        )
    return " ".join(sentences)


def _confusions(ranked: pd.DataFrame, facts: dict[str, Any]) -> str:
    counts, title = facts["confusion"][0, ranked.index[0]], TITLES[ranked["method"].iloc[0]]
    mistakes = counts - np.diag(counts.diagonal())
    text = f"Under cross-validation, {title} misclassifies {counted(mistakes.sum(), 'row')}."
    if mistakes.max() > 2:
        true, predicted = (facts["names"][at] for at in divmod(mistakes.argmax(), len(counts)))
        text += f" Of those, {mistakes.max():,} are of class '{true}' and taken for '{predicted}'."
    if missed := [facts["names"][at] for at in np.flatnonzero(counts.diagonal() == 0)]:
        text += f" It finds no row of {counted(len(missed), 'class', 'classes')}: {listed(missed)}."
    return text


def _tuning_table(results: Results) -> Tabular:
    rows = []
    for method, own in results.tables["tuning"].groupby("method", sort=False):
        final = own[own["fold"] == "all"]
        # A bandwidth in the units of another feature is not comparable.
        if method.startswith("kde"):
            own = own[own["feature"] == results.facts["feature"]]
        for name, value in final[["parameter", "value"]].to_numpy()[:_MOST_SETTINGS]:
            folds = own[(own["fold"] != "all") & (own["parameter"] == name)]["value"]
            title = capitalised(TITLES[method])
            rows.append([title, _SYMBOLS.get(name, name), number(value), _span(folds, number)])
    cut = f" It lists {_MOST_SETTINGS} classes." * (len(results.facts["names"]) > _MOST_SETTINGS)
    return Tabular(
        f"What tuning chose on all the rows, and its range over the training folds.{cut}",
        ["Method", "Parameter", "All rows", "Training folds"],
        rows,
        csv="tuning",
        text_columns=2,
    )
