"""What one scenario's results show: who wins, what is missed, and why."""

from dataclasses import dataclass
from typing import Any

import pandas as pd

from snakelearn.analyses.simulation import names
from snakelearn.analyses.study import Results
from snakelearn.report.wording import is_tie, joined, number, percent, with_se


@dataclass(frozen=True)
class Outcome:
    scenario: dict[str, Any]
    summary: pd.DataFrame  # indexed by method
    differences: pd.DataFrame
    variables: pd.DataFrame

    @classmethod
    def of(cls, results: Results, scenario: dict[str, Any]) -> "Outcome":
        summary, differences, variables = (
            names.of_scenario(results.tables[name], scenario)
            for name in ("summary", "differences", "variables")
        )
        return cls(scenario, summary.set_index("method"), differences, variables)

    def cell(self, method: str, measure: str) -> str:
        return with_se(*self.summary.loc[method, [measure, f"{measure}_se"]])

    def ranking(self, measure: str = "l2") -> list[str]:
        """The methods that a user could run, best first."""
        means = self.summary[measure].drop("oracle", errors="ignore").dropna()
        return list(means.sort_values(ascending=measure != "exact_recovery", kind="stable").index)

    def difference(self, method: str, versus: str, measure: str = "l2") -> tuple[float, float]:
        pairs = self.differences.set_index(["method", "versus"])[[measure, f"{measure}_se"]]
        if (method, versus) in pairs.index:
            return tuple(pairs.loc[method, versus])
        mean, se = pairs.loc[versus, method]
        return -mean, se

    def winners(self, measure: str = "l2") -> list[str]:
        """The best method, then those that its paired differences cannot tell from it."""
        ranking = self.ranking(measure)
        tied = [m for m in ranking[1:] if is_tie(*self.difference(m, ranking[0], measure))]
        return ranking[:1] + tied


def verdict(outcome: Outcome) -> str:
    """One sentence on estimation error."""
    ranking, winners = outcome.ranking(), outcome.winners()
    means = outcome.summary["l2"].dropna()
    if means.empty:
        return "Every repetition failed."
    if len(ranking) < 2:
        method = ranking[0] if ranking else "oracle"
        return capital(f"{listing([method])} has a mean ‖Δβ‖₂ of {number(means[method])}.")
    claim = "has the least error" if len(winners) == 1 else "tie for the least error"
    others = [m for m in ranking if m not in winners][:1] + ["oracle"] * ("oracle" in means)
    against = joined(f"{number(means[m])} for {listing([m])}" for m in others) if others else ""
    text = f"{listing(winners)} {claim}: mean ‖Δβ‖₂ is {number(means[winners[0]])}"
    return capital(f"{text}, against {against}." if against else f"{text}.")


def comparison(outcome: Outcome) -> str:
    """The paired differences behind the verdict, and how the methods do at selection."""
    ranking = outcome.ranking()
    sentences = [verdict(outcome)]
    if len(ranking) < 2:
        return sentences[0]
    gaps = []
    for method in ranking[1:]:
        mean, se = outcome.difference(method, ranking[0])
        gaps.append(f"{with_se(mean, se)} for {listing([method])}{', a tie' * is_tie(mean, se)}")
    sentences.append(
        f"On the same draws, ‖Δβ‖₂ exceeds that of {listing(ranking[:1])} by "
        f"{'; '.join(gaps) if ', a tie' in ''.join(gaps) else joined(gaps)}."
    )
    rivals = outcome.summary.loc[ranking]
    exact = outcome.winners("exact_recovery")
    if rivals["exact_recovery"].max() == 0:
        sentences.append("None of them ever selects exactly the true variables.")
    else:
        lead = "selects exactly the true variables most often"
        claim = lead if len(exact) == 1 else "tie at selecting exactly the true variables"
        share = percent(rivals["exact_recovery"].max(), 0)
        sentences.append(capital(f"{listing(exact)} {claim}, in {share} of the repetitions."))
    if rivals["false_negatives"].max() == 0:
        sentences.append("No method ever misses a true variable.")
    else:
        fewest = outcome.winners("false_negatives")
        claim = "misses the fewest" if len(fewest) == 1 else "tie at missing the fewest"
        count = number(rivals["false_negatives"].min(), 2)
        sentences.append(capital(f"{listing(fewest)} {claim} true variables, {count} on average."))
    return " ".join(sentences)


def hidden_factor(outcome: Outcome, column: int) -> tuple[str, str] | None:
    """Where screening misses the common factor: a short statement, and the explanation."""
    rows = outcome.variables[outcome.variables["variable"] == column].set_index("method")
    if outcome.scenario["covariance"] != "factor" or rows.empty:
        return None
    coefficient, correlation = rows[["coefficient", "correlation"]].iloc[0]
    blind = [m for m in ("sis", "isis") if m in rows.index and rows["selected"][m] < 0.5]
    sampling_error = outcome.scenario["n"] ** -0.5
    if not blind or coefficient == 0 or abs(correlation) > sampling_error:
        return None
    name = names.variable(column)
    link = "uncorrelated" if abs(correlation) < 5e-4 else "almost uncorrelated"
    verb = "misses" if len(blind) == 1 else "miss"
    short = capital(f"{listing(blind)} mostly {verb} {name}, which is {link} with y.")
    shares = joined(
        f"{percent(share)} for {listing([str(method)])}"
        for method, share in rows["selected"].drop("oracle", errors="ignore").items()
    )
    text = (
        f"{name} has the coefficient {number(coefficient)}, yet its correlation with y is "
        f"{number(round(correlation, 3))}: it is the factor that all columns share, and its own "
        "effect cancels the effect that reaches y through the other true variables. A ranking by "
        "correlation cannot tell it from noise. "
        f"The share of repetitions that select it is {shares}."
    )
    if "isis" in blind:
        text += (
            f" Iterating offers {name} to SCAD again, but there it is nearly the average of the "
            "columns already in the fit. Its correlation with the residual stays below λ, and "
            "columns from outside the model stand in for it."
        )
    if rows["selected"].get("holp_stepwise", 0) > 0.5:
        text += (
            " HOLP stepwise judges a column by the fall in RSS beside the others, "
            "which does not depend on its own correlation with y."
        )
    return short, text


def listing(methods: list[str]) -> str:
    return joined(map(names.in_sentence, methods))


def capital(sentence: str) -> str:
    return sentence[0].upper() + sentence[1:]
