"""One two-class support vector machine."""

import numpy as np

from algorithms.core.data.arrays import Floats, Ints
from algorithms.core.storage.stored import stored

# Rounding keeps a tuple that is on the boundary on paper at exactly 0.
DECIMALS = 9


@stored("svm-machine")
class Machine:
    """It tells the class `positive` (y = +1) from the class `negative` (y = −1). `vectors` are
    the places of its support vectors among the model's, and `signed` holds their y α."""

    negative: int
    positive: int
    vectors: Ints
    signed: Floats
    b: float

    @property
    def alphas(self) -> Floats:
        return np.abs(self.signed)

    @property
    def y(self) -> Floats:
        return np.sign(self.signed)

    def decide(self, kernels: Floats) -> Floats:
        """d(X) = Σ y α K(Xᵢ, X) + b, from K of each row with each of its support vectors."""
        return np.round(kernels @ self.signed + self.b, DECIMALS) + 0.0
