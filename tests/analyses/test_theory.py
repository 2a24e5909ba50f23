import numpy as np
import pytest
import quadprog
from helpers import present

from snakelearn.analyses.direct import run_study
from snakelearn.analyses.theory import sparsity_checks
from snakelearn.analyses.theory.section import describe
from snakelearn.methods.kernels import Kernel
from snakelearn.methods.weighted_svm import solve_dual
from snakelearn.report.blocks import Typeset


@pytest.mark.parametrize("seed", range(5))
def test_every_check_passes(seed):
    checks = run_study("theory", seed=seed).tables["checks"]
    assert list(checks) == ["item", "claim", "expected", "computed", "tolerance", "passed"]
    assert set(checks["item"]) == set(range(1, 12))
    assert checks[~checks["passed"]].to_dict("records") == []


def test_every_derivation_is_placed(request):
    section = present("theory", run_study("theory"))
    folder = request.config.rootpath / "src/snakelearn/analyses/theory"
    placed = {block.name for block in section.blocks if isinstance(block, Typeset)}
    assert placed == {file.stem for file in folder.glob("*.typ")} - {"method"}
    assert section.appendix
    assert section.finding.startswith("All")


def test_a_wrong_solver_fails_its_items_and_the_finding_says_so(monkeypatch):
    solve = sparsity_checks.solve
    monkeypatch.setattr(sparsity_checks, "solve", lambda gram, c, l1: solve(gram, c, 1.01 * l1))
    assert describe(run_study("theory")).finding.endswith("failed, in items 5 and 7.")


def test_the_quadprog_form_as_printed_gives_the_solver_s_answer():
    rng = np.random.default_rng(0)
    gram, y = Kernel("rbf", 1.0)(rng.normal(size=(12, 3))), np.repeat([-1.0, 1.0], 6)
    caps = rng.uniform(0.5, 3, 12)
    constraints, bounds = np.column_stack([y, np.eye(12), -np.eye(12)]), np.r_[np.zeros(13), -caps]
    alpha = quadprog.solve_qp(gram * np.outer(y, y), np.ones(12), constraints, bounds, 1)[0]
    np.testing.assert_allclose(alpha, solve_dual(gram, y, caps).alpha, atol=1e-7)
