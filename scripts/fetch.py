"""Bring one published file into data/raw."""

from pathlib import Path

from snakelearn.datasets.fetch import fetch
from snakelearn.workflow.job import Job


def main(job: Job) -> None:
    fetch(job.file, Path(job.output), Path(job.mirror) if job.mirror else None)
