"""The shell command of each job: a script, and everything that it needs as one JSON argument."""

import json
import os
import shlex
import sys
from typing import Any

from snakelearn.config.base import StudyOptions
from snakelearn.errors import InputError
from snakelearn.workflow import keys
from snakelearn.workflow.datasets import DatasetPlan
from snakelearn.workflow.home import HOME, IN_CHECKOUT, SCRIPTS
from snakelearn.workflow.plan import Plan, StudyPlan

MAX_COMMAND_BYTES = 120_000  # Linux refuses an argument over 128 KiB


def fetch(plan: Plan, file: str, output: str) -> str:
    return _command("fetch", file=file, mirror=plan.mirror, output=output)


def prepare(dataset: DatasetPlan) -> str:
    return _command(
        "prepare",
        name=dataset.name,
        options=dataset.options,
        checksums=dataset.checksums,
        table=dataset.table,
        size=dataset.size_file,
    )


def shard(study: StudyPlan, key: str, unit: str, output: str) -> str:
    return _command("shard", **_study(study, study.shard_options[key]), unit=unit, output=output)


def compute(study: StudyPlan) -> str:
    return _command(
        "compute",
        **_study(study, study.options),
        store=study.store,
        dataset=study.dataset and study.dataset.record(),
        code=keys.computing_sources(study.analysis),
        output=study.computed,
    )


def tables(study: StudyPlan) -> str:
    return _command("tables", source=study.computed, folder=study.folder, stamp=study.tables_stamp)


def figures(study: StudyPlan) -> str:
    return _command(
        "figures",
        analysis=study.analysis,
        source=study.computed,
        folder=study.figures,
        stamp=study.figures_stamp,
    )


def report(plan: Plan) -> str:
    return _command(
        "report",
        title=plan.settings.title,
        studies={name: study.computed for name, study in plan.studies.items()},
        order=list(plan.studies),
        folder=plan.results,
        captions=plan.captions,
        stamp=plan.report_stamp,
    )


def _study(study: StudyPlan, options: StudyOptions) -> dict[str, Any]:
    return {
        "name": study.name,
        "analysis": study.analysis,
        "options": options.model_dump(mode="json"),
        "seed": study.seed,
        "table": study.dataset and study.dataset.table,
        "upstream": {source.name: source.computed for source in study.upstream},
    }


def _command(script: str, **job: Any) -> str:
    # -P keeps a user's own files, such as a `random.py`, from standing in for a module.
    words = [sys.executable, "-P", "-m", "snakelearn.workflow.job", str(SCRIPTS / f"{script}.py")]
    words.append(json.dumps(job, sort_keys=True))
    if IN_CHECKOUT:  # the jobs run this checkout's code, whichever copy is installed
        search_path = filter(None, [str(HOME / "src"), os.getenv("PYTHONPATH")])
        words = ["env", f"PYTHONPATH={os.pathsep.join(search_path)}", *words]
    command = shlex.join(words)
    if len(command) > MAX_COMMAND_BYTES:
        raise InputError(
            f"the config's entry '{job.get('name', 'studies')}' is longer than "
            f"{MAX_COMMAND_BYTES:,} characters. Name columns under `drop`, not `features`."
        )
    return command
