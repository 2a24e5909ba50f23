"""The report's account of the fits to all rows: precision graphs, densities and regions."""

import math
from typing import Any

import numpy as np

from snakelearn.analyses.compare_classifiers.naming import (
    MOST_GRAPHS,
    MOST_NODES,
    TITLES,
    graph_title,
)
from snakelearn.analyses.study import Results
from snakelearn.report.blocks import Block, Picture
from snakelearn.report.wording import (
    joined,
    number,
    percent,
)


def graph_blocks(facts: dict[str, Any]) -> list[Block]:
    graphs, features = facts["graphs"][:MOST_GRAPHS], facts["features"]
    upper = [np.triu(graph["partial"], 1) for graph in graphs]
    sizes = [
        f"{np.count_nonzero(edges):,} ({graph_title(graph)})"
        for graph, edges in zip(graphs, upper, strict=True)
    ]
    text = (
        "An edge of a precision graph joins two features that remain correlated within a class "
        f"given all the others. Of {math.comb(len(features), 2):,} possible edges, the fits keep "
        f"{joined(sizes)}."
    )
    # The indicators of one column exclude each other, which is no finding.
    telling = np.where(np.outer(facts["indicators"], facts["indicators"]), 0, upper[0])
    if telling.any():
        first, second = divmod(np.abs(telling).argmax(), len(features))
        aside = ", indicator pairs aside," * bool(facts["indicators"].any())
        text += (
            f" The strongest edge of the first{aside} joins '{features[first]}' and "
            f"'{features[second]}', with partial correlation {number(upper[0][first, second], 2)}."
        )
    caption = "Precision graphs on all the rows. Wider lines are stronger partial correlations."
    if len(features) > MOST_NODES:
        caption += f" Only the {MOST_NODES} features with the strongest edges are drawn."
    if len(facts["graphs"]) > MOST_GRAPHS:
        caption += " The graphs of the other classes are in edges.csv."
    return [
        f"{text} The penalty is tuned to classify well, so an edge is not a test of dependence.",
        Picture("graphs", caption, "Features on a circle, joined where the precision is not zero."),
    ]


def one_feature_blocks(results: Results) -> list[Block]:
    facts, blocks = results.facts, list[Block]()
    pieces = results.tables["regions"].groupby("method", sort=False).size()
    text = (
        f"Over the range drawn, the number of decision regions along '{facts['feature']}' is "
        f"{joined(f'{count} for {TITLES[method]}' for method, count in pieces.items())}."
    )
    if facts["densities"]:
        blocks.append(
            Picture(
                "bandwidths",
                f"The least-squares criterion of each class's density of '{facts['feature']}'. "
                "Markers show the chosen bandwidths.",
                "For each kernel, one curve a class of the criterion against the bandwidth.",
            )
        )
        text += (
            " A biweight density is zero beyond 2.65 bandwidths from its data, and a Gaussian one "
            "rounds to zero beyond 39. Where every density is zero, the Bayes rule has no answer, "
            "and the class of the nearest training value is predicted."
        )
        shares = [f"{percent(s)} for {TITLES[m]}" for m, s in facts["stranded"].items() if s]
        text += (
            f" Of the range drawn, that is {joined(shares)}."
            if shares
            else " Here that never happens."
        )
    curves = "Each class's density times its prior; the highest curve wins. " * len(blocks)
    caption = f"{curves}Bands show the class that each rule predicts, above the observed values."
    alt = f"The predicted class along '{facts['feature']}', as a coloured band for each rule."
    return [*blocks, text, Picture("regions", caption, alt)]
