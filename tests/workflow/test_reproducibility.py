import hashlib
import io
import json
import sys

import numpy as np
import pandas as pd
from projects import CHECKOUT, SMALL_CONFIG, Project

import snakelearn


def test_tables_do_not_depend_on_cores_shards_or_job_order(fresh, finished):
    simulation = fresh.config["studies"]["sim"]
    simulation |= {"methods": ["oracle"], "reps": 140, "shard_size": 70}
    fresh.run("results/sim/summary.csv", cores=1)
    simulation |= {"methods": ["lasso", "oracle"], "reps": 1000, "shard_size": 611}
    fresh.run("results/sim/summary.csv", "results/svm/cv.csv", cores=1)
    assert fresh.tables() == finished.tables()


def test_a_repetition_can_be_replayed_alone(finished):
    header, *rows = finished.snakelearn("replay", "my.yaml", "sim", "617").splitlines()
    stored = finished.tables()["sim/repetitions.csv"].decode().splitlines()
    assert header == stored[0]
    assert len(rows) == 2
    assert rows == [row for row in stored if row.startswith("617,")]


def test_python_gives_the_workflows_tables(finished):
    table = snakelearn.read_table(finished.folder / "mine.csv", target="kind")
    results = snakelearn.run_study(
        "svm_cv", table, name="svm", seed=3, C=[1, 10], gamma=0.1, folds=3
    )
    stored = pd.read_csv(io.BytesIO(finished.tables()["svm/cv.csv"]))
    np.testing.assert_allclose(results.tables["cv"]["error"], stored["error"], rtol=1e-14)


def test_provenance_holds_a_config_that_gives_the_same_run(finished):
    record = json.loads((finished.folder / "results/provenance.json").read_text())
    checksum = hashlib.sha256((finished.folder / "mine.csv").read_bytes()).hexdigest()
    assert record["sha256"] == {"mine": {"mine.csv": checksum}}
    assert record["packages"]["numpy"] == np.__version__
    assert record["config"]["seed"] == SMALL_CONFIG["seed"]
    assert Project(finished.folder, record["config"]).pending() == set()
    report = (finished.folder / "results/report.html").read_text()
    for shown in (checksum, f"numpy {np.__version__}", record["code"]["svm"][:8], "test_size: 0.2"):
        assert shown in report


def test_another_seed_changes_every_study(finished):
    finished.config["seed"] = 4
    assert {"compute svm", "shard sim 0-500.lasso+oracle"} <= finished.pending()


def test_a_job_has_one_blas_thread(fresh):
    fresh.edit_code("scripts/prepare.py")
    (fresh.checkout / "scripts/prepare.py").write_text(
        "import numpy, scipy.linalg, sys, threadpoolctl\n"
        "sys.exit(f'threads {set(p[\"num_threads\"] for p in threadpoolctl.threadpool_info())}')"
    )
    assert "threads {1}" in fresh.run("svm", succeeds=False, env={"PATH": "/usr/bin:/bin"})


def test_the_workflow_works_as_a_module(finished):
    finished.command()
    (finished.folder / "Snakefile").write_text(
        'configfile: "my.yaml"\n'
        f'module learn:\n    snakefile: "{CHECKOUT}/Snakefile"\n    config: config\n'
        "use rule * from learn as learn_*\n"
    )
    before = finished.tables()
    for table in ("results/.cache/studies/svm", "results/svm"):
        finished.call(["rm", "-r", table])
    finished.call([sys.executable, "-m", "snakemake", "--cores", "1", "learn_all"])
    assert finished.tables() == before
