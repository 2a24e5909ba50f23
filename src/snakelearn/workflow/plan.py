"""Turn a config into the files that the workflow makes.

Every cached file is named after a key: a hash of its data, options and code. So a change asks
for a file that does not exist yet, whatever the dates say. The files that users open have fixed
names instead; a stamp named after the key stands for each set of them.
"""

import os
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from snakelearn.config.base import Shard, StudyOptions, TableOptions
from snakelearn.config.files import read_config
from snakelearn.config.project import Settings, check_config
from snakelearn.fingerprint import digest
from snakelearn.workflow import keys
from snakelearn.workflow.datasets import DatasetPlan, plan_dataset
from snakelearn.workflow.home import HOME
from snakelearn.workflow.shards import ShardStore


@dataclass(frozen=True)
class StudyPlan:
    name: str
    analysis: str
    options: StudyOptions
    seed: int
    dataset: DatasetPlan | None
    upstream: list["StudyPlan"]
    folder: str  # what users open
    cache: str

    @cached_property
    def store(self) -> ShardStore:
        data = [self.dataset and self.dataset.key, [study.key for study in self.upstream]]
        code = keys.computing_code(self.analysis)
        return ShardStore(f"{self.cache}/shards", digest(self.name, self.seed, data, code))

    @cached_property
    def key(self) -> str:
        return self.store.key(self.options)

    @cached_property
    def shards(self) -> list[Shard]:
        return self.options.shards(self.store.finished)

    @cached_property
    def shard_options(self) -> dict[str, StudyOptions]:
        return {self.store.key(shard.options): shard.options for shard in self.shards}

    @property
    def inputs(self) -> list[str]:
        """What each of the study's computing jobs reads."""
        table = [self.dataset.table] if self.dataset else []
        return table + [study.computed for study in self.upstream]

    @property
    def computed(self) -> str:
        """The study's tables and provenance lie beside this file."""
        return f"{self.cache}/computed/{self.key}/results.pkl"

    @property
    def tables(self) -> list[str]:
        return [f"{self.folder}/{name}.csv" for name in self.options.tables]

    @property
    def provenance(self) -> str:
        return f"{self.folder}/provenance.json"

    @property
    def figures(self) -> str:
        return f"{self.folder}/figures"

    @property
    def tables_stamp(self) -> str:
        return f"{self.cache}/tables-stamp/{self.key}"

    @cached_property
    def figures_stamp(self) -> str:
        return f"{self.cache}/figures-stamp/{digest(self.key, keys.drawing_code(self.analysis))}"

    @property
    def outputs(self) -> list[str]:
        return [*self.tables, self.provenance, self.tables_stamp, self.figures, self.figures_stamp]


@dataclass(frozen=True)
class Plan:
    settings: Settings
    results: str
    cache: str
    mirror: str | None
    datasets: dict[str, DatasetPlan]
    studies: dict[str, StudyPlan]

    @property
    def captions(self) -> str:
        return f"{self.cache}/captions.json"

    @property
    def study_outputs(self) -> list[str]:
        return [file for study in self.studies.values() for file in study.outputs]

    @cached_property
    def report_stamp(self) -> str:
        contents = [Path(study.figures_stamp).name for study in self.studies.values()]
        code = keys.reporting_code({study.analysis for study in self.studies.values()})
        return f"{self.cache}/report-stamp/{digest(self.settings.title, contents, code)}"


def make_plan(values: dict[str, Any], config_folder: Path, start_folder: Path) -> Plan:
    """Paths in the config count from `config_folder`, and the environment's from `start_folder`."""
    config = check_config(with_shipped_studies(values))
    data_folder = config_folder if "studies" in values else HOME
    settings = config.settings
    results = Path(settings.results).expanduser()
    cache = results / ".cache"
    datasets: dict[str, DatasetPlan] = {}
    studies: dict[str, StudyPlan] = {}
    # A study comes after those that it reads, since the analyses are listed that way.
    for name, (analysis, options) in config.studies.items():
        used = options.dataset if isinstance(options, TableOptions) else ""
        if used and used not in datasets:
            datasets[used] = plan_dataset(used, config.datasets.get(used), data_folder)
        studies[name] = StudyPlan(
            name=name,
            analysis=analysis,
            options=options,
            seed=settings.seed,
            dataset=datasets.get(used),
            upstream=[studies[source] for source in options.upstream()],
            folder=str(results / name),
            cache=str(cache / "studies" / name),
        )
    base = config_folder if settings.mirror else start_folder
    mirror = settings.mirror or os.getenv("SNAKELEARN_MIRROR")
    mirror = str(base / Path(mirror).expanduser()) if mirror else None
    return Plan(settings, str(results), str(cache), mirror, datasets, studies)


def with_shipped_studies(values: dict[str, Any]) -> dict[str, Any]:
    """A user's studies replace the shipped ones; a lone seed or folder only adjusts them."""
    if "studies" in values or "datasets" in values:
        return values
    return read_config(HOME / "config.yaml") | values
