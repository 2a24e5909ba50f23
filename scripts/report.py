"""Collect every study into report.html and report.pdf."""

import json
from pathlib import Path

from snakelearn.files import replacing, restore
from snakelearn.report.assembly import Chapter, captions, document, run_record
from snakelearn.report.typesetting import typeset
from snakelearn.workflow.job import Job
from snakelearn.workflow.provenance import write_json
from snakelearn.workflow.stamps import stamping


def main(job: Job) -> None:
    folder = Path(job.folder)
    chapters = []
    for name in job.order:
        results = Path(job.studies[name])
        record = json.loads(results.with_name("provenance.json").read_bytes())
        chapters.append(Chapter.of(record, restore(results)))
    with stamping(Path(job.stamp)):
        for suffix, content in typeset(document(job.title, chapters), folder).items():
            with replacing(folder / f"report.{suffix}") as draft:
                draft.write_bytes(content)
        with replacing(folder / "provenance.json") as draft:
            write_json(run_record(job.title, chapters), draft)
        with replacing(Path(job.captions)) as draft:
            write_json(captions(chapters), draft)
