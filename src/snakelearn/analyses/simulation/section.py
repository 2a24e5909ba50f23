"""The simulation's section of the report."""

from collections import Counter
from typing import Any

from snakelearn.analyses.simulation import names
from snakelearn.analyses.simulation.findings import (
    Outcome,
    capital,
    comparison,
    hidden_factor,
    listing,
    verdict,
)
from snakelearn.analyses.simulation.options import CROSS_VALIDATED
from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Heading, Picture, Section, Tabular
from snakelearn.report.wording import counted, joined, number

MOST_ROWS = 35
MOST_TERMS = 10
PENALIZED = set(CROSS_VALIDATED)
SCREENING = {"sis", "isis", "holp_stepwise"}
RULES = {
    "min": "the one with the least error",
    "1se": "the largest within one standard error of the least error",
}
CORRELATIONS = {
    "identity": "are independent",
    "ar1": "j and k have correlation ρ to the power |j − k|, with ρ = {rho}",
    "equicorrelated": "all have correlation ρ = {rho}",
    "factor": "have correlation ρ = {rho} with one another and √ρ with {factor}",
}


def describe(results: Results) -> Section:
    facts, methods = results.facts, set(results.facts["methods"])
    outcomes = [Outcome.of(results, scenario) for scenario in facts["scenarios"]]
    first = outcomes[0]
    hidden = hidden_factor(first, facts["factor_column"])
    finding = f"{verdict(first)} {hidden[0]}" if hidden else verdict(first)

    blocks = _failures(results)
    if facts["varied"]:
        finding = _overall_verdict(outcomes)
        name = names.scenario_name(first.scenario, facts["varied"])
        blocks += [Heading("Across the scenarios"), finding, *_grid(outcomes, facts)]
        blocks.append(Heading(f"The first scenario: {name}"))
    blocks += [_model(first, facts), _summary(first), comparison(first), _distributions(facts)]
    blocks += [_averaged(first), _bias_share(first), _selection()]
    if hidden:
        blocks += [Heading(f"Why screening misses {names.variable(facts['factor_column'])}")]
        blocks += [hidden[1]]
    return Section(
        title=f"{_family(methods)} by simulation",
        question="Which method best recovers the true coefficients and the true variables?",
        finding=finding,
        blocks=blocks,
    )


def _family(methods: set[str]) -> str:
    if bool(methods & PENALIZED) == bool(methods & SCREENING):
        return "Sparse regression"
    return "Penalised regression" if methods & PENALIZED else "Variable screening"


def _model(outcome: Outcome, facts: dict[str, Any]) -> str:
    scenario = {key: names.level(value) for key, value in outcome.scenario.items()}
    truth = outcome.variables.groupby("variable")["coefficient"].first()
    truth = truth[truth != 0]
    terms = [
        f"{'−' if value < 0 else '+'} {'' if abs(value) == 1 else number(abs(value), 4)}"
        f"{names.variable(position)}"
        for position, value in truth.head(MOST_TERMS).items()
    ]
    terms += ["+ …"] * (len(truth) > MOST_TERMS) + ["+ σε"]
    factor = names.variable(facts["factor_column"])
    correlation = CORRELATIONS[scenario["covariance"]].format(factor=factor, **scenario)
    rule = RULES[facts["lambda_rule"]]
    tuning = f" The penalty λ is {rule} in {facts['folds']}-fold cross-validation."
    return (
        f"The model is y = {' '.join(terms).removeprefix('+ ')}, with σ = {scenario['sigma']}, "
        f"n = {scenario['n']} rows and p = {scenario['p']} columns, of which {len(truth):,} "
        f"{'matters' if len(truth) == 1 else 'matter'}. Columns {correlation}."
        f"{tuning if PENALIZED & set(facts['methods']) else ''}"
    )


def _summary(outcome: Outcome) -> Tabular:
    reps = counted(outcome.summary["reps"].iloc[0], "repetition")
    rows = [
        [names.METHODS[method], *(outcome.cell(method, m) for m in names.MEASURES), f"{failed:,}"]
        for method, failed in outcome.summary["failed"].items()
    ]
    return Tabular(
        f"Means over {reps}, with Monte Carlo standard errors.",
        ["Method", *names.MEASURES.values(), "Failed"],
        rows,
        "summary",
    )


def _averaged(outcome: Outcome) -> Tabular:
    rows = [
        [names.METHODS[method], outcome.cell(method, "bias_l1"), outcome.cell(method, "bias_l2")]
        for method in outcome.summary.index
    ]
    return Tabular(
        "Error of the estimate averaged over the repetitions, with jackknife standard errors.",
        ["Method", "‖mean Δβ‖₁", "‖mean Δβ‖₂"],
        rows,
        "summary",
    )


def _bias_share(outcome: Outcome) -> str:
    text = "Averaging the estimates removes their scatter and leaves their bias, with a trace of "
    text += "Monte Carlo noise."
    shares = (outcome.summary["bias_l2"] / outcome.summary["l2"]).dropna()
    if shares.empty:
        return text
    parts = [f"{share:.0%} for {listing([method])}" for method, share in shares.items()]
    return f"{text} What remains of ‖Δβ‖₂ is {joined(parts)}."


def _failures(results: Results) -> list[Block]:
    counts = results.tables["summary"].groupby("method")[["failed", "reps"]].sum()
    return [
        capital(
            f"{listing([method])} failed in {counts['failed'][method]:,} of "
            f"{counted(counts['reps'][method], 'repetition')}, first with “{reason}”. "
            "Its means cover the rest, which may flatter it."
        )
        for method, reason in results.facts["failures"].items()
    ]


def _overall_verdict(outcomes: list[Outcome]) -> str:
    total = len(outcomes)
    if max(len(outcome.ranking()) for outcome in outcomes) < 2:
        means = [(o.summary["l2"].get((o.ranking() or ["oracle"])[0])) for o in outcomes]
        means = [mean for mean in means if mean is not None and mean >= 0]
        if not means:
            return "Every repetition failed."
        span = f"from {number(min(means))} to {number(max(means))}"
        return f"Over {total} scenarios, the mean ‖Δβ‖₂ ranges {span}."
    winners = [outcome.winners() for outcome in outcomes]
    wins = Counter(best[0] for best in winners if len(best) == 1)
    parts = [f"{listing([method])} in {count}" for method, count in wins.most_common()]
    ties = sum(len(best) > 1 for best in winners)
    if not wins:
        return f"In none of the {total} scenarios does one method have a clearly least ‖Δβ‖₂."
    ending = f"; the best methods tie in {ties}." if ties else "."
    return f"Of {total} scenarios, the least mean ‖Δβ‖₂ is that of {joined(parts)}{ending}"


def _grid(outcomes: list[Outcome], facts: dict[str, Any]) -> list[Block]:
    rows = []
    for outcome in outcomes[:MOST_ROWS]:
        winners, ranking = outcome.winners(), outcome.ranking()
        chosen = ranking[0] if ranking else facts["methods"][0]
        rows.append(
            [
                names.scenario_name(outcome.scenario, facts["varied"]),
                " = ".join(names.METHODS[method] for method in winners or [chosen]),
                *(outcome.cell(chosen, m) for m in ("l2", "false_negatives", "exact_recovery")),
            ]
        )
    shown = "each scenario" if len(outcomes) <= MOST_ROWS else f"the first {MOST_ROWS} scenarios"
    return [
        Tabular(
            f"The method with the least mean ‖Δβ‖₂ in {shown}, the oracle aside, and its means "
            "with Monte Carlo standard errors. Methods that tie with it follow an equals sign.",
            ["Scenario", "Least error", "‖Δβ‖₂", "#FN", "Exact recovery"],
            rows,
            "summary",
            text_columns=2,
        ),
        Picture(
            "scenarios",
            "The mean of each measure across the scenarios. Bars reach two standard errors.",
            "Five panels, one for each measure, with each method's mean in every scenario.",
        ),
    ]


def _distributions(facts: dict[str, Any]) -> Picture:
    return Picture(
        "distributions",
        f"Spread over repetitions 1 to {facts['quantile_reps']:,}: the median (dot), "
        "the middle half (thick) and the middle 90% (thin).",
        "Quantiles of both errors, the number selected and the number missed, for each method.",
    )


def _selection() -> Picture:
    return Picture(
        "selection",
        "How often each method selects the true variables, and the others most often selected.",
        "For each variable and method, the share of the repetitions that select the variable.",
    )
