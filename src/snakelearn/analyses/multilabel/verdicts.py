"""The section's conclusions, each worded from the results."""

import math
from typing import Any

import pandas as pd

from snakelearn.analyses.multilabel.names import METHOD_NAMES
from snakelearn.analyses.study import Results
from snakelearn.report.wording import LEVEL, counted, is_tie, joined, p_value, percent

CHANGE_NAMES = {
    "kernel": "Gaussian kernel over L1",
    "standardising": "Standardising",
    "smote": "SMOTE",
    "chaining": "Chaining",
}
_QUESTIONS = {
    "kernel": "Does the Gaussian kernel beat the linear L1 SVM?",
    "standardising": "Did standardising help the Gaussian SVM?",
    "smote": "Did SMOTE help?",
    "chaining": "Did chaining help?",
}
_PHRASES = {
    "rbf_raw": "the Gaussian SVM on raw features",
    "rbf": "the Gaussian SVM",
    "l1": "the L1 SVM",
    "l1_smote": "the L1 SVM with SMOTE",
    "chain": "the chain of L1 SVMs",
}


def main_phrase(results: Results) -> str:
    return _PHRASES[results.facts["main_method"]]


def finding(results: Results) -> str:
    facts = results.facts
    main, count = _scores(results)[facts["main_split"]][facts["main_method"]], len(facts["classes"])
    labels = {1: "the label", 2: "both labels"}.get(count, f"all {count} labels")
    score = (
        f"{main_phrase(results)} gets {labels} right for {percent(main.exact_match)} of test rows "
        f"(95% interval {percent(main.exact_match_low, 0)} to {percent(main.exact_match_high, 0)})."
    )
    if facts["main_split"] == "random":
        caveat = " The split is random and ignores the groups, so new groups may fare worse."
        return f"T{score[1:]}{caveat if facts['group_name'] else ''}"
    if "random" not in facts["splits"]:
        return f"With whole groups held out, {score}"
    random = _scores(results)["random"][facts["main_method"]]
    gap, lead = _gap(random, main)
    verdict = {
        1: f"claims {percent(random.exact_match)}: it flatters by {_points(gap)}",
        0: f"gives {percent(random.exact_match)}, a tie",
        -1: f"gives only {percent(random.exact_match)}",
    }[lead]
    return f"With whole groups held out, {score} A random split {verdict}."


def flattery(results: Results) -> str:
    """How far the random split is from the grouped one, and which of them to believe."""
    facts, scores = results.facts, _scores(results)
    random, grouped = (scores[split][facts["main_method"]] for split in ("random", "grouped"))
    gap, lead = _gap(random, grouped)
    opening = {
        1: f"The random split flatters, by {_points(gap)} of exact match",
        0: f"The two splits tie: their exact match differs by {_points(abs(gap))}, within its "
        "uncertainty",
        -1: f"The random split scores lower, by {_points(-gap)} of exact match",
    }[lead]
    text = (
        f"{opening}. T{main_phrase(results)[1:]} errs on {percent(1 - random.exact_match)} of the "
        f"rows of a random test set, and on {percent(1 - grouped.exact_match)} of the rows of "
        "groups that it has never seen."
    )
    tuned = results.tables["labels"].groupby(["method", "split"]).cv_error.mean()
    text += (
        " In cross-validation on the training rows, its error per label is "
        f"{percent(tuned[facts['main_method'], 'random'])} with random folds and "
        f"{percent(tuned[facts['main_method'], 'grouped'])} with grouped ones."
    )
    if len(facts["methods"]) > 1:
        gaps = [_gap(scores["random"][m], scores["grouped"][m]) for m in facts["methods"]]
        sizes, leads = zip(*gaps, strict=True)
        text += (
            f" Over the {len(gaps)} methods the random split's lead runs from "
            f"{_points(min(sizes), '')} to {_points(max(sizes))}, and is beyond chance for "
            f"{'all' if min(leads) > 0 else leads.count(1) or 'none'} of them."
        )
    return (
        f"{text} In the random split, "
        f"{percent(facts['splits']['random']['from_training_groups'])} of the test rows come from "
        "a group that is also in training, so a model can score by recognising the group. For rows "
        "from a new group, the grouped figure is the one to quote. Its interval rests on "
        f"{counted(facts['splits']['grouped']['test_groups'], 'test group')}."
    )


def match_verdict(row: Any) -> str:
    return _verdict(row.exact_match_gain, tie=not row.p_value < LEVEL)


def recall_verdict(row: Any) -> str:
    return _verdict(row.recall_gain, is_tie(row.recall_gain, row.recall_gain_se))


def answer(results: Results, change: str, rows: pd.DataFrame) -> str:
    """One question of `comparisons.csv`, answered for each split."""
    sentences = [_QUESTIONS[change]]
    for row in rows.itertuples():
        where = f"Under the {row.split} split" if len(rows) > 1 else "On the test rows"
        match = _effect("exact match", row.exact_match_gain, match_verdict(row))
        recall = _effect("macro recall", row.recall_gain, recall_verdict(row))
        if match_verdict(row) == recall_verdict(row) == "tie":
            sentences.append(f"{where} it is a tie, in exact match and in macro recall.")
        else:
            sentences.append(f"{where}, {match} ({p_value(row.p_value)}) and {recall}.")
    if change == "smote":
        sentences.append("Macro recall counts every class alike, so it is what SMOTE aims at.")
    if change == "chaining" and len(results.facts["classes"]) == 1:
        sentences.append("With one label there is nothing to chain.")
    return " ".join(sentences)


def against_guessing(results: Results) -> str:
    split, method = results.facts["main_split"], results.facts["main_method"]
    share, scores = results.facts["splits"][split]["guessed"], _scores(results)[split][method]
    verdict = "is above that" if scores.exact_match_low > share else "is not clearly above that"
    return (
        f"Ignoring the features and always giving the commonest answer of the training rows "
        f"matches {percent(share)} of the {split} split's test rows; {main_phrase(results)} "
        f"{verdict}."
    )


def unseen_combinations(results: Results) -> str:
    split = results.facts["main_split"]
    shares = [
        f"{percent(row.unseen_combinations)} ({METHOD_NAMES[method]})"
        for method, row in _scores(results)[split].items()
    ]
    return (
        "Labels that are predicted one by one can contradict one another. Under the "
        f"{split} split, the share of test rows given a combination of labels that no training row "
        f"has is {joined(shares)}."
    )


def weakest_classes(results: Results) -> str:
    facts, classes = results.facts, results.tables["classes"]
    chosen = (classes.method == facts["main_method"]) & (classes.split == facts["main_split"])
    missed = classes[chosen & (classes.test_rows > 0) & (classes.recall < 1)]
    opening = f"Under the {facts['main_split']} split, {main_phrase(results)}"
    if missed.empty:
        return f"{opening} finds every test row of every class."
    worst = [
        f"{row['label']} {row['class']} ({round(row['recall'] * row['test_rows']):,} of "
        f"{counted(row['test_rows'], 'test row')} found)"
        for row in missed.nsmallest(3, "recall").to_dict("records")
    ]
    return f"{opening} has its lowest recall on {joined(worst)}."


def _scores(results: Results) -> dict[str, dict[str, Any]]:
    """The rows of `metrics.csv`, by split and method."""
    return {
        split: {row.method: row for row in rows.itertuples()}
        for split, rows in results.tables["metrics"].groupby("split")
    }


def _gap(first: Any, second: Any) -> tuple[float, int]:
    """The difference in exact match, and its sign: 0 if Newcombe's 95% interval holds zero."""
    gap = first.exact_match - second.exact_match
    upper, lower = (first, second) if gap > 0 else (second, first)
    reach = math.hypot(
        upper.exact_match - upper.exact_match_low, lower.exact_match_high - lower.exact_match
    )
    return gap, int(gap > reach) - int(gap < -reach)


def _verdict(gain: float, tie: bool) -> str:
    return "tie" if tie else "better" if gain > 0 else "worse"


def _effect(measure: str, gain: float, verdict: str) -> str:
    if verdict == "tie":
        return f"{measure} is a tie"
    return f"{measure} {'rises' if gain > 0 else 'falls'} by {_points(abs(gain))}"


def _points(share: float, unit: str = " points") -> str:
    return percent(share).replace("%", unit)
