"""Rebuild a study inside a job."""

from pathlib import Path
from typing import Any

from snakelearn import analyses
from snakelearn.analyses.study import Study
from snakelearn.files import restore
from snakelearn.workflow.job import Job


def load_study(job: Job) -> Study[Any]:
    return Study(
        name=job.name,
        options=analyses.load(job.analysis, "options").Options.model_validate(job.options),
        seed=job.seed,
        data=restore(Path(job.table)) if job.table else None,
        upstream={name: restore(Path(file)) for name, file in job.upstream.items()},
    )
