"""Copy a finished study's tables from the cache to where users open them.

Snakemake deletes a job's outputs before it starts. Were this part of the computing job, a study
that fails would lose its earlier results.
"""

import shutil
from pathlib import Path

from snakelearn.files import replacing
from snakelearn.workflow.job import Job
from snakelearn.workflow.stamps import stamping


def main(job: Job) -> None:
    cached, folder, stamp = Path(job.source).parent, Path(job.folder), Path(job.stamp)
    sources = [*cached.glob("*.csv"), cached / "provenance.json"]
    # Other options may have written other tables. Files of the user's own are left alone.
    listing = stamp.parent.with_name("tables.txt")
    with stamping(stamp):
        for name in listing.read_text().split() if listing.exists() else []:
            (folder / name).unlink(missing_ok=True)
        with replacing(listing) as draft:
            draft.write_text("\n".join(source.name for source in sources))
        for source in sources:
            with replacing(folder / source.name) as draft:
                shutil.copyfile(source, draft)
