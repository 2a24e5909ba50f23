"""How the figures and the report name methods, measures and scenarios."""

from collections.abc import Iterable
from typing import Any

import pandas as pd

from snakelearn.report.wording import number

METHODS = {
    "lasso": "Lasso",
    "adaptive_lasso": "Adaptive lasso",
    "elastic_net": "Elastic net",
    "sis": "SIS",
    "isis": "Iterated SIS",
    "holp_stepwise": "HOLP stepwise",
    "oracle": "Oracle",
}
MEASURES = {
    "l1": "‖Δβ‖₁",
    "l2": "‖Δβ‖₂",
    "selected": "#S",
    "false_negatives": "#FN",
    "exact_recovery": "Exact recovery",
}
SETTINGS = {"covariance": "covariance", "n": "n", "p": "p", "rho": "ρ", "sigma": "σ"}

_SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


def in_sentence(method: str) -> str:
    name = METHODS[method]
    if method in ("sis", "holp_stepwise"):
        return name
    return f"{'' if method == 'isis' else 'the '}{name[0].lower()}{name[1:]}"


def variable(position: int) -> str:
    return "X" + str(position).translate(_SUBSCRIPTS)


def level(value: Any) -> str:
    return value if isinstance(value, str) else number(value, 6)


def scenario_name(scenario: dict[str, Any], keys: Iterable[str]) -> str:
    """`ar1, n = 100`."""
    return ", ".join(
        scenario[key]
        if key == "covariance"
        else f"{SETTINGS[key]}\u00a0=\u00a0{level(scenario[key])}"
        for key in keys
    )


def of_scenario(table: pd.DataFrame, scenario: dict[str, Any]) -> pd.DataFrame:
    """The rows of a result table that belong to one scenario."""
    for key in scenario.keys() & set(table.columns):
        table = table[table[key] == scenario[key]]
    return table
