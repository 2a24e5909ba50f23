"""The simulated model as the config gives it, and the scenarios that its lists expand to."""

import math
from itertools import product
from typing import Annotated, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from snakelearn.config.base import Model, Several

MOST_CELLS = 20_000_000
MOST_SCENARIOS = 100
FACTOR_COLUMN = 6

Covariance = Literal["identity", "ar1", "equicorrelated", "factor"]


class Scenario(NamedTuple):
    covariance: Covariance
    n: int
    p: int
    rho: float
    sigma: float


class Design(Model):
    """The model y = Xβ + σε. Lists expand to a grid of scenarios."""

    covariance: Several[Covariance] = Field(
        default=["factor"],
        description="Correlation of columns j and k: 0 (`identity`), ρ^|j−k| (`ar1`), "
        "ρ (`equicorrelated`), or ρ but √ρ with `factor_column` (`factor`).",
    )
    n: Several[Annotated[int, Field(ge=10, le=1_000_000)]] = Field(
        default=[200], description="Number of rows."
    )
    p: Several[Annotated[int, Field(ge=2, le=100_000)]] = Field(
        default=[1000], description="Number of columns."
    )
    rho: Several[Annotated[float, Field(gt=-1, lt=1)]] = Field(
        default=[0.8], description="The correlation ρ. Only `ar1` takes a negative one."
    )
    sigma: Several[Annotated[float, Field(ge=1e-6, le=1e6)]] = Field(
        default=[1.0], description="Standard deviation of the noise."
    )
    coefficients: dict[int, Annotated[float, Field(ge=-1e6, le=1e6)]] = Field(
        default={1: 1.0, 2: 1.0, 3: 1.0, 5: 1.0, 6: -5 * math.sqrt(0.8), 7: 1.0},
        description="The non-zero coefficients by position, counted from 1.",
    )
    factor_column: int = Field(
        default=FACTOR_COLUMN,
        ge=1,
        description="The column that is the common factor under `factor`.",
    )

    @field_validator("coefficients")
    @classmethod
    def _in_order(cls, coefficients: dict[int, float]) -> dict[int, float]:
        if (first := min(coefficients, default=1)) < 1:
            raise ValueError(f"positions count from 1, so there is no position {first}.")
        return {position: value for position, value in sorted(coefficients.items()) if value}

    @model_validator(mode="after")
    def _possible(self) -> Self:
        p, last = min(self.p), max(self.coefficients, default=0)
        if last > p:
            raise ValueError(
                f"`coefficients` has position {last}, but `p` is {p}. "
                "Raise `p`, or give `coefficients` within it."
            )
        if "factor" in self.covariance and self.factor_column > p:
            raise ValueError(
                f"`factor_column` is {self.factor_column}, but `p` is {p}. Choose an earlier one."
            )
        for covariance in ("equicorrelated", "factor"):
            if covariance in self.covariance and min(self.rho) < 0:
                raise ValueError(
                    f"`rho` is {min(self.rho)}, but `covariance: {covariance}` needs 0 ≤ rho < 1."
                )
        if (cells := max(self.n) * max(self.p)) > MOST_CELLS:
            raise ValueError(f"`n` times `p` is {cells:,}, and the limit is {MOST_CELLS:,}.")
        count = math.prod(len(getattr(self, key)) for key in Scenario._fields)
        if count > MOST_SCENARIOS:
            raise ValueError(
                f"the lists give {count:,} scenarios, and the limit is {MOST_SCENARIOS}. "
                "Shorten them, or split the study."
            )
        return self

    def scenarios(self) -> list[Scenario]:
        """Every combination, once: `identity` has no ρ to vary."""
        grid = product(self.covariance, self.n, self.p, self.rho, self.sigma)
        return list(
            dict.fromkeys(
                Scenario(covariance, n, p, 0.0 if covariance == "identity" else rho, sigma)
                for covariance, n, p, rho, sigma in grid
            )
        )

    def varied(self) -> list[str]:
        """The settings in which the scenarios differ."""
        levels = zip(Scenario._fields, zip(*self.scenarios(), strict=True), strict=True)
        return [key for key, values in levels if len(set(values)) > 1]

    def narrowed(self, scenario: Scenario) -> Self:
        """The design of one scenario, the same whatever grid it came from."""
        factor_column = self.factor_column if scenario.covariance == "factor" else FACTOR_COLUMN
        lists = {key: [value] for key, value in scenario._asdict().items()}
        return self.model_copy(update={**lists, "factor_column": factor_column})
