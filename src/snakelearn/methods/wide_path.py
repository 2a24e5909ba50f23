"""Elastic-net paths with too many columns for a Gram matrix: only a working set has one."""

from dataclasses import dataclass

import numpy as np

from snakelearn.arrays import Floats, Ints
from snakelearn.methods.gaussian_path import follow

# Reading all of x costs as much as multiplying by a dozen residuals, so steps are checked in
# batches. A batch ends where the working set would grow by more than this share, or this count.
_LONGEST_BATCH = 24
_GROWTH, _LEAST_GROWTH = 0.5, 100
# A column joins when its gradient is forecast to come this near to its penalty.
_NEARLY = 0.93


@dataclass(frozen=True)
class WideProblem:
    """The training rows of `x` are those where `share` is 1/n, and it is 0 on the others."""

    x: Floats  # as given, since standardising all of it would take as long as the path
    share: Floats
    mean: Floats
    inverse_scale: Floats  # 0 for a constant column
    y: Floats  # standardised
    linear: Floats

    def block(self, columns: Ints) -> Floats:
        """Those rows of the Gram matrix."""
        return self._correlate(self._columns(columns))

    def ridge_fit(self, ridge: float) -> Floats:
        z = self._columns(np.arange(len(self.linear)))
        if len(z) < len(self.y):
            return np.linalg.solve(z @ z.T + ridge * np.eye(len(z)), self.linear)
        kernel = z.T @ z + ridge * np.eye(len(self.y))
        return z @ np.linalg.solve(kernel, self.y * np.sqrt(self.share))

    def path(
        self, l1: Floats, ridge: Floats, lambdas: Floats, stops: bool, tolerance: float
    ) -> Floats:
        """A row of coefficients for each λ, under the penalties λ·`l1` and λ·`ridge`."""
        members = np.empty(0, dtype=int)
        z, gram = np.empty((0, len(self.y))), np.empty((0, 0))
        betas = np.empty((len(lambdas), 0))
        gradient, slope = self.linear, np.zeros_like(self.linear)
        outside = self.inverse_scale > 0
        violators = np.zeros_like(outside)
        done = 0
        while done < len(lambdas):
            batch = lambdas[done : done + _LONGEST_BATCH, None]
            forecast = gradient + slope * (batch - lambdas[max(done - 1, 0)])
            near = np.logical_or.accumulate((np.abs(forecast) >= _NEARLY * batch * l1) & outside)
            room = max(_GROWTH * len(members), _LEAST_GROWTH)
            length = max(int((near.sum(axis=1) <= room).sum()), 1)
            joining = np.flatnonzero(near[length - 1] | violators)
            if len(joining):
                z, gram = _grown(z, gram, self._columns(joining))
                members = np.concatenate([members, joining])
                betas = np.pad(betas, ((0, 0), (0, len(joining))))
                outside[joining] = False

            terms = self.linear[members], l1[members], ridge[members]
            end = follow(gram, *terms, lambdas[: done + length], betas, done, stops, tolerance)
            if end == done:
                break
            gradients = self._correlate(self.y * np.sqrt(self.share) - betas[done:end] @ z)
            excess = np.abs(gradients) - lambdas[done:end, None] * l1
            violating = (excess > np.sqrt(tolerance)) & outside
            violators = violating.any(axis=0)
            sound = int(violating.any(axis=1).argmax()) if violators.any() else end - done
            if sound:
                done += sound
                before, gradient = (
                    gradients[sound - 2] if sound > 1 else gradient,
                    gradients[sound - 1],
                )
                if done > 1 and lambdas[done - 1] < lambdas[done - 2]:
                    slope = (gradient - before) / (lambdas[done - 1] - lambdas[done - 2])
        every = np.zeros((done, len(l1)))
        every[:, members] = betas[:done]
        return every

    def _columns(self, columns: Ints) -> Floats:
        """Those columns, as rows of unit length."""
        z = self.x.take(columns, axis=1)
        z -= self.mean[columns]
        z *= self.inverse_scale[columns]
        z *= np.sqrt(self.share)[:, None]
        return z.T

    def _correlate(self, vectors: Floats) -> Floats:
        """The product of each centred row of `vectors` with every column of unit length."""
        return (vectors * np.sqrt(self.share)) @ self.x * self.inverse_scale


def _grown(z: Floats, gram: Floats, new: Floats) -> tuple[Floats, Floats]:
    across = new @ z.T
    return np.concatenate([z, new]), np.block([[gram, across.T], [across, new @ new.T]])
