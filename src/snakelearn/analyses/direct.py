"""Run a study in this process, through the same code as the workflow's jobs."""

from dataclasses import replace
from typing import Any

from snakelearn import analyses
from snakelearn.analyses.study import Part, Results, Study
from snakelearn.config.validation import study_options
from snakelearn.datasets.table import Table


def run_study(
    analysis: str,
    table: Table | None = None,
    /,
    *,
    name: str = "study",
    seed: int = 1,
    upstream: dict[str, Results] | None = None,
    **options: Any,
) -> Results:
    """The options are those of the config. The same name and seed give the workflow's tables."""
    dataset = {} if table is None else {"dataset": table.name}
    checked = study_options(name, {"analysis": analysis, **dataset, **options})[1]
    study = Study(name, checked, seed, table, upstream or {})
    compute = analyses.load(analysis, "compute")
    shards = checked.shards(lambda _: [])
    if not shards:
        return compute.run(study)
    parts = []
    for shard in shards:
        result = compute.shard(replace(study, options=shard.options), shard.unit)
        parts.append(Part(shard, lambda result=result: result))  # type: ignore[misc]
    return compute.gather(study, parts)
