"""How a config names a kernel: `rbf`, or `{name: rbf, bandwidth: 2}`."""

from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from snakelearn.config.base import Model, Positive

_PARAMETERS = {
    "linear": (),
    "polynomial": ("degree", "offset", "scale"),
    "rbf": ("bandwidth",),
    "matern": ("bandwidth",),
    "image": ("bandwidth", "shift"),
}


class KernelOptions(Model):
    """A kernel: its name alone, or its name and parameters."""

    name: Literal["linear", "polynomial", "rbf", "matern", "image"] = Field(
        description="`rbf` is the Gaussian, `matern` has order 3/2, and `image` is the Gaussian "
        "averaged over small shifts of both images."
    )
    bandwidth: Annotated[float, Field(ge=1e-100, le=1e100)] | None = Field(
        default=None,
        description="σ of `rbf` and `image`, ρ of `matern`. By default, the median distance "
        "between rows.",
    )
    degree: int | None = Field(
        default=None, ge=1, le=10, description="d in `polynomial`, (c + s·x·x′)ᵈ. By default, 4."
    )
    offset: float | None = Field(
        default=None, ge=0, description="c in `polynomial`. By default, 1."
    )
    scale: Positive | None = Field(
        default=None,
        description="s in `polynomial`. By default, the power of ten that brings the mean of "
        "s·‖x‖² between 1 and 10.",
    )
    shift: float | None = Field(
        default=None,
        gt=0,
        le=3,
        description="The largest shift of `image`, in pixels; a fraction gives the last pixel "
        "that much weight. By default, a sixteenth of the shorter side, up to 2.",
    )

    @model_validator(mode="before")
    @classmethod
    def _from_name(cls, value: Any) -> Any:
        return {"name": value} if isinstance(value, str) else value

    @model_validator(mode="after")
    def _takes_its_parameters(self) -> Self:
        for key in self.model_dump(exclude_none=True, exclude={"name"}):
            if key not in _PARAMETERS[self.name]:
                takes = ", ".join(f"`{name}`" for name in _PARAMETERS[self.name]) or "none"
                raise ValueError(f"The {self.name} kernel has no `{key}`; its parameters: {takes}.")
        return self


def _named_once(kernels: list[KernelOptions]) -> list[KernelOptions]:
    if len({kernel.name for kernel in kernels}) < len(kernels):
        raise ValueError("Name each kernel once; compare its parameters in separate studies.")
    return kernels


Kernels = Annotated[
    list[KernelOptions],
    BeforeValidator(lambda value: value if isinstance(value, list | tuple) else [value]),
    Field(min_length=1),
    AfterValidator(_named_once),
]
