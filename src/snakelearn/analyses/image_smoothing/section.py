from typing import Any

import pandas as pd

from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.wording import counted, is_tie, number, with_se


def describe(results: Results) -> Section:
    facts, errors = results.facts, results.tables["errors"]
    best = errors.loc[facts["best"]]
    shape, larger = facts["image"].shape, facts["images"][facts["best"]].shape
    ties = sum(map(_ties_with_best, errors.itertuples())) - 1
    finding = (
        f"Leave-one-out error is least, {number(best.rmse, 2)} against the pixels' standard "
        f"deviation of {number(facts['spread'], 2)}, at ρ = {number(best.rho, 2)} and "
        f"λ = {number(best['lambda'], 2)}"
    )
    finding += f", tied with {counted(ties, 'other setting')}." if ties else "."
    blocks: list[Block] = [
        f"The image of row {facts['row']:,} goes from {shape[0]} × {shape[1]} to {larger[0]} × "
        f"{larger[1]} pixels. One pixel of the original is {number(1 / max(shape))} wide.",
        Picture(
            "images",
            "The original and the best fit (left), then fits with ρ growing downwards and λ to "
            "the right, on one grey scale. Each has its root mean squared leave-one-out error.",
            "A grid of grey images: the blocky original beside smoothed versions of it.",
        ),
        _effects(results),
        _table(results),
        Picture(
            "errors",
            "Root mean squared leave-one-out error. The star marks the least, with one standard "
            "error.",
            "Curves of leave-one-out error against the penalty, one for each length scale.",
        ),
        f"{finding} The least of {counted(len(errors), 'error')} is slightly optimistic, and the "
        "standard errors treat pixels as independent.",
    ]
    return Section(
        "Smoothing an image by kernel ridge regression",
        "What do the length scale ρ and the penalty λ do to an enlarged image, and which values "
        "predict a missing pixel best?",
        finding + _smoothest(results),
        blocks,
    )


def _smoothest(results: Results) -> str:
    gallery = results.facts["gallery"]
    if gallery.size == 1:
        return ""
    first, last = (results.tables["errors"].loc[index] for index in gallery.flat[[0, -1]])
    return (
        f" From the smallest ρ and λ shown to the largest, the image goes from {first.df:,.0f} "
        f"degrees of freedom to {last.df:,.0f}."
    )


def _effects(results: Results) -> str:
    errors, gallery = results.tables["errors"], results.facts["gallery"]
    across, down = gallery[len(gallery) // 2], gallery[:, gallery.shape[1] // 2]
    sentences = ["The penalty λ trades closeness to the pixels for a smooth fit, shrunk to zero."]
    sentences += _change(errors.loc[across], "λ", "ρ")
    sentences.append("The length scale ρ sets how far each pixel's influence reaches.")
    sentences += _change(errors.loc[down], "ρ", "λ")
    return " ".join(sentences)


def _change(fits: pd.DataFrame, varied: str, fixed: str) -> list[str]:
    if len(fits) < 2:
        return []
    fits = fits.rename(columns={"rho": "ρ", "lambda": "λ"})
    span = {name: " to ".join(number(v, 2) for v in fits[name].iloc[[0, -1]]) for name in fits}
    return [
        f"At {fixed} = {number(fits[fixed].iloc[0], 2)}, raising {varied} from {span[varied]} "
        f"takes the degrees of freedom from {span['df']}, and the error from {span['rmse']}."
    ]


def _table(results: Results) -> Tabular:
    facts = results.facts
    shown = results.tables["errors"].loc[sorted(facts["images"])]
    return Tabular(
        "The pictured fits: effective degrees of freedom, and root mean squared leave-one-out "
        "error with its standard error. The last column is a paired comparison with the best, "
        "in which a gap under 1% is a tie.",
        ["ρ", "λ", "Degrees of freedom", "Error", "Against the best"],
        [
            [
                number(fit.rho, 2),
                number(fit["lambda"], 2),
                f"{fit.df:,.1f}",
                with_se(fit.rmse, fit.rmse_se),
                "best" if index == facts["best"] else _standing(fit),
            ]
            for index, fit in shown.iterrows()
        ],
        "errors",
        text_columns=0,
    )


def _standing(fit: pd.Series) -> str:
    return "tie" if _ties_with_best(fit) else "worse"


def _ties_with_best(fit: Any) -> bool:
    """Nearly equal fits differ by a tiny amount with a tinier standard error."""
    return is_tie(fit.excess_mse, fit.excess_mse_se) or fit.excess_mse < 0.02 * fit.rmse**2
