"""`snakelearn replay`: one repetition of a simulation, alone."""

from pathlib import Path

from snakelearn import analyses
from snakelearn.analyses.study import Study
from snakelearn.config.files import read_config
from snakelearn.config.project import check_config
from snakelearn.errors import InputError, nearest
from snakelearn.workflow.plan import with_shipped_studies


def replay(config_file: Path, name: str, rep: int) -> str:
    """The repetition's rows, as they stand in repetitions.csv."""
    config = check_config(with_shipped_studies(read_config(config_file)))
    simulations = [key for key, entry in config.studies.items() if entry.analysis == "simulation"]
    if name not in simulations:
        raise InputError(
            f"{config_file.name} has no simulation '{name}'. {nearest(name, simulations)}"
        )
    if rep < 1:
        raise InputError("repetitions count from 1.")
    study = Study(name, config.studies[name].options, config.settings.seed)
    rows = analyses.load("simulation", "compute").replay(study, rep)
    return rows.to_csv(index=False, lineterminator="\n")
