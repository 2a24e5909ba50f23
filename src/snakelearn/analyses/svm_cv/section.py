from typing import Any

import pandas as pd

from snakelearn.analyses.study import Results
from snakelearn.analyses.svm_cv.options import KERNEL_NAMES
from snakelearn.report.blocks import Block, Picture, Section, Tabular
from snakelearn.report.wording import LEVEL, counted, joined, number, p_value, percent, with_se


def describe(results: Results) -> Section:
    facts, test = results.facts, results.tables["test"]
    names, both = facts["names"], "comparison" in results.tables
    task = f"the {len(names)} classes of {facts['target']} apart"
    if len(names) == 2:
        task = f"class {names[0]} from class {names[1]}"

    blocks: list[Block] = [_design(facts, int(test["rows"].iloc[0]))]
    if facts["images"]:
        caption = "Training images drawn at random, each with its class."
        blocks.append(Picture("images", caption, "A row of small grey-scale images."))
    blocks += [
        _tuning_picture("rbf" in set(test["kernel"])),
        " ".join(
            _choice(str(kernel), grid) for kernel, grid in results.tables["cv"].groupby("kernel")
        ),
        _test_table(test),
        " ".join([*([_paired_test(results)] if both else []), _against_guessing(results)]),
        Picture(
            "test",
            "Test errors, and the test rows by true and predicted class, shaded by their share of "
            "the true class.",
            "Test errors as dots with intervals, above a confusion table for each kernel.",
        ),
        _confusions(results),
    ]
    return Section(
        "Support vector machines by cross-validation",
        f"How well does an SVM tell {task}" + (", and is a linear one enough?" if both else "?"),
        _finding(results),
        blocks,
    )


def _finding(results: Results) -> str:
    test = results.tables["test"].set_index("kernel")
    rows = counted(int(test["rows"].iloc[0]), "held-out row")
    if len(test) == 1:
        fit = test.iloc[0]
        finding = (
            f"The {KERNEL_NAMES[test.index[0]]} SVM misclassifies {percent(fit['error'])} of "
            f"{rows} (95% interval {_interval(fit)})."
        )
    else:
        comparison = results.tables["comparison"].iloc[0]
        p = p_value(comparison["p_value"])
        if comparison["p_value"] > LEVEL:
            verdict = f"That is a tie ({p}): these rows do not show that the kernel helps."
        elif comparison["difference"] > 0:
            verdict = f"The kernel helps ({p}), so a linear SVM is not enough."
        else:
            verdict = f"The linear SVM is better ({p})."
        finding = (
            f"On {rows} the linear SVM's error is {percent(test['error']['linear'])} and the RBF "
            f"SVM's {percent(test['error']['rbf'])}. {verdict}"
        )
    if not _better_than_guessing(results):
        finding += " No fit clearly beats guessing the commonest class."
    return finding


def _design(facts: dict[str, Any], test_rows: int) -> str:
    kept = f", keeping each group of {facts['group']} whole" if facts["group"] else ""
    sampled = facts["tuning_rows"] < facts["training_rows"]
    tuned = f"a sample of {facts['tuning_rows']:,} of them" if sampled else "them"
    scale = (
        "standardised on the training rows" if facts["standardized"] else "left on their own scale"
    )
    return (
        f"A stratified split holds out {counted(test_rows, 'row')} and leaves "
        f"{facts['training_rows']:,} for training{kept}. Tuning is by {facts['folds']}-fold "
        f"cross-validation on {tuned}, and each chosen SVM is refitted to all training rows. "
        f"Features are {scale}."
    )


def _tuning_picture(has_rbf: bool) -> Picture:
    caption = "Cross-validated error against C, with a band of one standard error."
    alt = "Curves of cross-validated error against the cost on a logarithmic axis."
    if has_rbf:
        caption += " On the right, the RBF SVM's error over its whole grid."
        alt += " Beside them, a heat map of the error over cost and kernel width."
    return Picture("tuning", f"{caption} A star marks each choice.", alt)


def _choice(kernel: str, grid: pd.DataFrame) -> str:
    best = grid[grid["chosen"]].iloc[0]
    setting = f"C = {number(best['C'])}"
    if kernel == "rbf":
        width = number((2 * best["gamma"]) ** -0.5)
        setting += f" and γ = {number(best['gamma'])} (bandwidth σ = {width})"
    name, error = KERNEL_NAMES[kernel], percent(best["error"])
    if len(grid) == 1:
        return f"The {name} SVM was given {setting}, where its cross-validated error is {error}."
    close = int((grid["error"] <= best["error"] + best["error_se"]).sum()) - 1
    rivals = f"{close} of the other {len(grid) - 1}" if close > 0 else "no other"
    if close == len(grid) - 1 > 1:
        rivals = f"all {close} other"
    verb = "settings come" if close > 1 else "settings comes" if close > 0 else "setting comes"
    return (
        f"The {name} SVM does best at {setting}, with a cross-validated error of {error}; "
        f"{rivals} {verb} within one standard error of that, and the worst has "
        f"{percent(grid['error'].max())}."
    )


def _test_table(test: pd.DataFrame) -> Tabular:
    return Tabular(
        "The chosen SVMs, with standard errors in brackets. The cross-validated error made the "
        "choice and so tends to flatter it; the test error does not.",
        ["Kernel", "C", "γ", "Support vectors", "CV error, %", "Test error, %", "95% interval"],
        [
            [
                KERNEL_NAMES[fit["kernel"]],
                number(fit["C"]),
                number(fit["gamma"]),
                f"{fit['support_vectors']:,}",
                with_se(100 * fit["cv_error"], 100 * fit["cv_error_se"]),
                with_se(100 * fit["error"], 100 * fit["error_se"]),
                _interval(fit),
            ]
            for _, fit in test.iterrows()
        ],
        csv="test",
    )


def _interval(fit: pd.Series) -> str:
    return f"{percent(fit['error_low'])} to {percent(fit['error_high'])}"


def _paired_test(results: Results) -> str:
    comparison = results.tables["comparison"].iloc[0]
    linear, rbf = int(comparison["only_linear_wrong"]), int(comparison["only_rbf_wrong"])
    if linear + rbf == 0:
        return "The two kernels are right on exactly the same test rows, so they tie."
    if comparison["p_value"] > LEVEL:
        verdict = "so the two tie, and nothing here rules out the simpler linear SVM"
    else:
        verdict = f"so the {'RBF' if linear > rbf else 'linear'} SVM is better"
    test = (
        "An exact sign-flip test over groups" if results.facts["group"] else "An exact paired test"
    )
    difference = with_se(100 * comparison["difference"], 100 * comparison["difference_se"])
    return (
        f"The linear SVM alone is wrong on {counted(linear, 'test row')} and the RBF SVM alone on "
        f"{rbf:,}, a difference of {difference} percentage points. {test} gives "
        f"{p_value(comparison['p_value'])}, {verdict}."
    )


def _better_than_guessing(results: Results) -> list[str]:
    facts, test = results.facts, results.tables["test"]
    return [
        KERNEL_NAMES[kernel]
        for kernel, error in zip(test["kernel"], test["error"], strict=True)
        if error < facts["guess_error"] and facts["guess_p"][kernel] <= LEVEL
    ]


def _against_guessing(results: Results) -> str:
    better = _better_than_guessing(results)
    verdict = "no SVM is clearly better"
    if better:
        verdict = (
            f"the {joined(better)} {'SVMs are' if len(better) > 1 else 'SVM is'} clearly better"
        )
    return (
        "Always guessing the commonest training class would misclassify "
        f"{percent(results.facts['guess_error'])} of the test rows; {verdict}."
    )


def _confusions(results: Results) -> str:
    """The commonest mistake of the kernel that cross-validation prefers."""
    test, cells = results.tables["test"], results.tables["confusion"]
    kernel = test.loc[test["cv_error"].idxmin(), "kernel"]
    cells, name = cells[cells["kernel"] == kernel], KERNEL_NAMES[kernel]
    mistakes = cells[(cells["true"] != cells["predicted"]) & (cells["count"] > 0)]
    if mistakes.empty:
        return f"The {name} SVM classifies every test row correctly."
    worst = mistakes.loc[mistakes["count"].idxmax()]
    total = cells.loc[cells["true"] == worst["true"], "count"].sum()
    text = (
        f"The {name} SVM's commonest mistake is to take class {worst['true']} for "
        f"{worst['predicted']}, in {worst['count']:,} of that class's {counted(total, 'test row')}."
    )
    by_class = cells.groupby("true", sort=False)["count"].sum()
    found = cells[cells["true"] == cells["predicted"]].set_index("true")["count"]
    missed = list(by_class.index[(by_class > 0) & (found == 0)])
    if missed:
        which = f"class{'es' * (len(missed) > 1)} {joined(missed)}"
        which = which if len(missed) < 5 else f"{len(missed)} classes"
        text += f" It recognises no test row of {which}."
    return text
