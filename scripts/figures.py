"""Draw a study's figures from its results."""

from pathlib import Path

from snakelearn import analyses
from snakelearn.files import replacing, restore
from snakelearn.plotting.saving import save
from snakelearn.workflow.job import Job
from snakelearn.workflow.stamps import stamping


def main(job: Job) -> None:
    with stamping(Path(job.stamp)), replacing(Path(job.folder)) as folder:
        folder.mkdir()
        for name, figure in analyses.load(job.analysis, "figures").draw(restore(Path(job.source))):
            save(figure, folder, name)
