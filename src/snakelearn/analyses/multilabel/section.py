"""The report's section on a multi-label study."""

from typing import Any

import pandas as pd

from snakelearn.analyses.multilabel import verdicts
from snakelearn.analyses.multilabel.names import DRAWN_LABELS, METHOD_NAMES, SPLIT_NAMES
from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Heading, Picture, Section, Tabular
from snakelearn.report.wording import counted, joined, number, percent, with_se

_MOST_ROWS = 30


def describe(results: Results) -> Section:
    labels = list(results.facts["classes"])
    named = joined(labels) if len(labels) <= 5 else f"the {len(labels)} labels"
    question = f"How well do one-against-all SVMs predict {named}"
    if len(results.facts["splits"]) > 1:
        question += ", and how much does a random split flatter them"
    blocks = [*_overall(results), *_changes(results), *_by_label(results), *_tuning(results)]
    return Section("Multi-label SVMs", f"{question}?", verdicts.finding(results), blocks)


def _overall(results: Results) -> list[Block]:
    facts = results.facts
    splits, both = facts["splits"], len(facts["splits"]) > 1
    scores = results.tables["metrics"].set_index(["method", "split"])
    measures = ["exact_match", "hamming_loss", "hamming_score", "auc_macro"]
    rows = [
        [METHOD_NAMES[method] if split == next(iter(splits)) else "", split]
        + [_estimate(scores.loc[method, split], measure) for measure in measures]
        for method in facts["methods"]
        for split in splits
    ]
    design = [_design(split, sizes, facts["group_name"]) for split, sizes in splits.items()]
    if len(facts["methods"]) > 1:
        design.append(
            f"The text follows {verdicts.main_phrase(results)}, which has the least "
            f"cross-validated error under the {facts['main_split']} split."
        )
    by_group = ", counting each test group as one draw under the grouped split"
    blocks: list[Block] = [
        Heading("Random split against grouped split" if both else "Results on the test rows"),
        *([verdicts.flattery(results)] if both else []),
        Picture(
            "scores",
            f"Exact match and Hamming loss on the test rows, with 95% intervals"
            f"{by_group if 'grouped' in splits else ''}.",
            f"Dots with intervals for each method. {verdicts.finding(results)}",
        ),
        " ".join(design),
        Tabular(
            "Test scores, with standard errors. AUC is averaged over classes, then over labels.",
            ["Method", "Split", "Exact match", "Hamming loss", "Hamming score", "AUC"],
            rows,
            "metrics",
            text_columns=2,
        ),
    ]
    unseen = f" {verdicts.unseen_combinations(results)}" if len(facts["classes"]) > 1 else ""
    return [*blocks, verdicts.against_guessing(results) + unseen]


def _design(split: str, sizes: dict[str, Any], group_name: str | None) -> str:
    training, test = counted(sizes["training_rows"], "row"), f"{sizes['test_rows']:,}"
    if split == "grouped":
        return (
            f"The grouped split keeps each group of “{group_name}” whole, in the tuning folds too: "
            f"it trains on {training} from {sizes['training_groups']:,} groups and tests on "
            f"{test} from {counted(sizes['test_groups'], 'other')}."
        )
    text = f"The random split trains on {training} and tests on {test}"
    if group_name:
        share = percent(sizes["from_training_groups"])
        text += f", of which {share} share their “{group_name}” with a training row"
    return f"{text}."


def _changes(results: Results) -> list[Block]:
    if "comparisons" not in results.tables:
        return []
    table = results.tables["comparisons"]
    blocks: list[Block] = [Heading("What helped")]
    rows = []
    for change, name in verdicts.CHANGE_NAMES.items():
        compared = table[table.change == change]
        if len(compared):
            blocks.append(verdicts.answer(results, change, compared))
        for position, (_, row) in enumerate(compared.iterrows()):
            match = _estimate(row, "exact_match_gain"), verdicts.match_verdict(row)
            recall = _estimate(row, "recall_gain"), verdicts.recall_verdict(row)
            rows.append(["" if position else name, row["split"], *match, *recall])
    caption = (
        "The gain from each change, paired on the same test rows, with standard errors. Exact "
        "match is judged by an exact sign-flip test at the 5% level. Macro recall is averaged over "
        "labels, and ties within two standard errors."
    )
    header = ["Change", "Split", "Exact match", "Verdict", "Macro recall", "Verdict"]
    return [*blocks, Tabular(caption, header, rows, "comparisons", text_columns=2)]


def _by_label(results: Results) -> list[Block]:
    facts, phrase = results.facts, verdicts.main_phrase(results)
    measures = ["accuracy", "precision_macro", "recall_macro", "f1_macro", "auc_macro"]
    blocks: list[Block] = [Heading("Label by label"), verdicts.weakest_classes(results)]
    for split in facts["splits"]:
        shown, scope = _shown(results, split)
        blocks.append(
            Tabular(
                f"{SPLIT_NAMES[split]}: each label's scores{scope}, with standard errors. Micro "
                "precision, recall and F all equal the accuracy. The other columns are macro "
                "averages, which count every class alike.",
                ["Label", "Method", "Micro", "Precision", "Recall", "F", "AUC"],
                [
                    _names(row, shown) + [_estimate(row, measure) for measure in measures]
                    for _, row in shown.iterrows()
                ],
                "labels",
                text_columns=2,
            )
        )
    return [
        *blocks,
        Picture(
            "roc",
            f"ROC curves on the test rows{_drawn(results)}, averaged over each label's classes. "
            "The dotted diagonal is chance.",
            "True against false positive rate of each method, by label and split.",
        ),
        Picture(
            "confusion",
            f"Confusion matrices of {phrase} on the test rows{_drawn(results)}. Shading is the "
            "share of each true class.",
            f"Grids of true against predicted classes. {verdicts.weakest_classes(results)}",
        ),
    ]


def _tuning(results: Results) -> list[Block]:
    facts, grids = results.facts, results.tables["cv"]
    chosen = results.tables["labels"]
    chosen = chosen[(chosen.method == facts["main_method"]) & (chosen.split == facts["main_split"])]
    choices = [
        f"C = {number(row.C, 2)}{f' and γ = {number(row.gamma, 2)}' if row.gamma > 0 else ''} for "
        f"{row.label} (error {percent(row.cv_error)})"
        for row in chosen.head(DRAWN_LABELS).itertuples()
    ]
    blocks: list[Block] = [
        Heading("Tuning"),
        f"Under the {facts['main_split']} split, {facts['folds']}-fold cross-validation gives "
        f"{verdicts.main_phrase(results)} {'; '.join(choices)}. These errors chose the settings, "
        "so they lean low; the test rows took no part in the choice.",
    ]
    if grids.gamma.notna().any():
        caption = f"Cross-validated error of the Gaussian SVMs{_drawn(results)}"
        alt = "Heat maps of error over the cost C and the kernel width γ."
        caption += ". Stars mark the choices."
        if len(facts["splits"]) > 1:
            caption += " Each split has its own colour scale."
        blocks.append(Picture("gaussian-tuning", caption, alt))
    if grids.gamma.isna().any():
        caption = f"Cross-validated error of the L1 SVMs{_drawn(results)}"
        alt = "Curves of error against the cost C."
        caption += ". Dots mark the choices."
        if {"l1", "chain"} <= set(facts["methods"]):
            caption += " The chain's first link is the plain L1 SVM, and covers its curve."
        blocks.append(Picture("l1-tuning", caption, alt))
    return blocks


def _shown(results: Results, split: str) -> tuple[pd.DataFrame, str]:
    """As many rows of `labels.csv` as a table can take, and words for what was left out."""
    table = results.tables["labels"]
    table = table[table.split == split]
    if len(table) <= _MOST_ROWS:
        return table, ""
    table = table[table.method == results.facts["main_method"]]
    cut = f" (the first {_MOST_ROWS} labels)" if len(table) > _MOST_ROWS else ""
    return table.head(_MOST_ROWS), f" for {verdicts.main_phrase(results)}{cut}"


def _names(row: pd.Series, shown: pd.DataFrame) -> list[str]:
    first = row["method"] == shown.method.iloc[0]
    return [row["label"] if first else "", METHOD_NAMES[row["method"]]]


def _drawn(results: Results) -> str:
    many = len(results.facts["classes"]) > DRAWN_LABELS
    return f", for the first {DRAWN_LABELS} labels" if many else ""


def _estimate(row: pd.Series, measure: str) -> str:
    return with_se(row[measure], row[f"{measure}_se"])
