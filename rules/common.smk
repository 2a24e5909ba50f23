import re
import sys
from pathlib import Path

from snakemake.exceptions import WorkflowError

# In a checkout, the code beside the Snakefile wins over any installed copy.
SOURCES = Path(str(workflow.current_basedir)).parent / "src"
if (SOURCES / "snakelearn").is_dir():
    sys.path.insert(0, str(SOURCES))

from snakelearn.config.files import read_config
from snakelearn.datasets.catalog import PUBLISHED
from snakelearn.errors import InputError
from snakelearn.workflow import commands, resources
from snakelearn.workflow.captions import Captions
from snakelearn.workflow.datasets import PROCESSED, RAW
from snakelearn.workflow.job import marked
from snakelearn.workflow.plan import make_plan

# A job's messages go to its log, and to the terminal as well if it fails. Each `command` takes
# `output`, which stops Snakemake from tracking it: only keys should cause a rerun.
JOB = "{params.command} 2> {log[0]:q} || (cat {log[0]:q} >&2; exit 1)"

config_files = [*workflow.configfiles, *workflow.overwrite_configfiles]
config_folder = Path(config_files[-1]).parent if config_files else Path()
try:
    for file in map(Path, workflow.overwrite_configfiles):
        if file.suffix != ".json":
            read_config(file)  # Snakemake has read it, but lets a repeated key through
    plan = make_plan(config, config_folder.absolute(), Path(workflow.workdir_init))
except InputError as error:
    raise WorkflowError(marked(str(error))) from None
LOGS = f"{plan.cache}/logs"


def for_study(command, study):
    """A parameter that stays with its study, though the rule is made in a loop."""
    return lambda wildcards, output: command(study)


def needs(cost_of):
    """A rule's resources, from a function that gives the cost of its job."""
    return {
        "mem_mb": lambda wildcards, attempt: resources.memory_mb(cost_of(wildcards), attempt),
        "runtime": lambda wildcards, attempt: resources.minutes(cost_of(wildcards), attempt),
    }


def drawing_needs(study):
    return needs(lambda wildcards: resources.drawing(study))


def captions_of(study):
    return Captions(Path(plan.captions), study.name)


def study_of(wildcards):
    return plan.studies[wildcards.study]


def shard_files(wildcards):
    study = study_of(wildcards)
    return [study.store.path(shard) for shard in study.shards]


def shard_cost(wildcards):
    study = study_of(wildcards)
    return resources.computing(study, study.shard_options[wildcards.key], wildcards.unit)


def study_cost(wildcards):
    return resources.computing(study_of(wildcards), study_of(wildcards).options)
