"""Kernels as the report names them."""

from typing import Any

from snakelearn.report.wording import number

NAMES = {
    "linear": "linear",
    "polynomial": "polynomial",
    "rbf": "Gaussian",
    "matern": "Matérn",
    "image": "image",
}

_SETTINGS = {
    "linear": "x·x′",
    "polynomial": "({offset} + {scale}·x·x′) to the power {degree}",
    "rbf": "σ = {bandwidth}",
    "matern": "ρ = {bandwidth}",
    "image": "σ = {bandwidth}, shifts up to {shift} px",
}


def kernel_title(name: str) -> str:
    return NAMES[name].capitalize()


def kernel_in_words(kernel: dict[str, Any]) -> str:
    """`the Gaussian kernel (σ = 15.2)`, from the fields of a `Kernel`."""
    values = {key: number(value) for key, value in kernel.items() if isinstance(value, int | float)}
    settings = _SETTINGS[kernel["name"]].format(**values).replace("+ 1·x", "+ x")
    settings = settings if kernel["name"] in ("linear", "polynomial") else f"({settings})"
    return f"the {NAMES[kernel['name']]} kernel {settings}"
