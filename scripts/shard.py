"""Compute one of a study's parallel jobs."""

from pathlib import Path

from snakelearn import analyses
from snakelearn.files import store
from snakelearn.workflow.job import Job
from snakelearn.workflow.loading import load_study


def main(job: Job) -> None:
    result = analyses.load(job.analysis, "compute").shard(load_study(job), job.unit)
    store(result, Path(job.output))
