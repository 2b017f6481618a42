"""Shortcuts for the LASSO, and for a long ridge path.

The LASSO is solved by a search over the weights' signs, which is another algorithm than
``lasso_steps``. Its job is any LASSO with many columns, or with columns that are alike, where
coordinate descent needs hundreds of sweeps or never arrives.

Once the signs of the weights are known, the penalty is linear and the minimum solves a linear
system. So ``soft_threshold`` says which weights should leave zero, the system is solved for the
active ones, and any that reach zero on the way drop out.
"""

import numpy as np
from scipy.linalg import lapack, solve_triangular

from tfml._base.threads import one_blas_thread
from tfml.regression.linear.lecture import least_squares, soft_threshold
from tfml.regression.linear.squared_error import WORST_CONDITION, SquaredError

# Weights this many times y's length nearly cancel: their columns are too alike for G's digits.
CANCELLING = 1e4


def ridge_weights(error: SquaredError, lambda_: float) -> np.ndarray:
    """``ridge_fit``, restated for an SVD that a long path shares: w = V diag(s / (s² + Nλ)) Uᵀy."""
    (U, s, Vt), z, penalty = error.svd, error.triangle[1], error.N * lambda_
    if 1e-140 < s[0] < np.sqrt(WORST_CONDITION) * np.hypot(s[-1], np.sqrt(penalty)) < 1e140:
        return (s / (s**2 + penalty) * (z @ U)) @ Vt
    return error.solve(penalty)


def lasso_weights(error: SquaredError, lambdas: np.ndarray) -> np.ndarray:
    """The weights for each λ, as rows. Each search starts from the answer for the next larger λ."""
    if error.blurred(0):  # The same error, from the few rows that have been freed of rounding.
        R, z, _ = error.triangle
        return lasso_weights(SquaredError(R, z, center=False), lambdas * error.N / len(z))
    levels, order = np.unique(lambdas, return_inverse=True)
    search = SignSearch(error, by_columns=error.wide or _few_will_enter(error, levels[0]))
    path = [np.zeros(error.D)]
    # The search alternates between NumPy and SciPy, whose idle threads would fight.
    with one_blas_thread(when=error.D > 50):
        for lambda_ in levels[::-1]:
            w = search.minimize(lambda_, path[-1]) if lambda_ else error.minimize(least_squares)
            path.append(w)
    return np.array(path[::-1])[order]


def _few_will_enter(error: SquaredError, lambda_: float) -> bool:
    """Under a strong penalty, most of a large XᵀX would never be read."""
    if error.D < 150:
        return False
    all_zero_from = 2 * np.abs((error.y - error.y_mean) @ error.X).max() / error.N
    return bool(lambda_ > all_zero_from / 10)


class SignSearch:
    """Minimises ½ uᵀGu - b·u + Σ t|u|, the same problem with columns of length 1.

    G is XᵀX. With ``by_columns`` it is never formed, and its parts come from X as they are needed.
    """

    def __init__(self, error: SquaredError, by_columns: bool) -> None:
        self.error, self.N, self.by_columns = error, error.N, by_columns
        if by_columns:
            X, y = error.centered
            squares, Xty, yty = np.einsum("nd,nd->d", X, X), y @ X, y @ y
        else:
            products = error.products
            squares, Xty, yty = products.diagonal()[:-1], products[-1, :-1], products[-1, -1]
        constant = squares <= 1e-26 * self.N * error.x_mean**2
        self.lengths = np.where(constant, 1.0, np.sqrt(squares))
        self.scale = scale = ~constant / self.lengths
        if not by_columns:
            self.G = products[:-1, :-1] * scale * scale[:, None]
        self.b, self.y_length = Xty * scale, np.sqrt(yty)

    def minimize(self, lambda_: float, w: np.ndarray) -> np.ndarray:
        u, t = w * self.lengths, self.N * lambda_ / 2 / self.lengths
        may_grow = True
        for _ in range(1000 + 50 * len(u)):
            signs = np.sign(u)
            pull = self.b - self._times_G(u)
            # The downhill slope. At zero, a weight moves only if the pull exceeds the threshold.
            slope = np.where(signs, pull - t * signs, soft_threshold.unchecked(pull, t))
            rounding = 1e-13 * self.y_length + 1e-15 * (signs @ u)
            unsettled = np.abs(slope) > rounding
            if not unsettled.any():
                if signs @ u > CANCELLING * self.y_length:
                    self._finish_by_qr(u, t)
                return u / self.lengths
            active = signs.nonzero()[0]
            if may_grow or not unsettled[active].any():
                entering = (unsettled & (signs == 0)).nonzero()[0]
                room = max(1, min(8 + len(active), (self.N - len(active)) // 4))
                if len(entering) > room:
                    entering = entering[np.argsort(-np.abs(slope[entering]))[:room]]
                signs[entering] = np.sign(slope[entering])
                active = np.concatenate([active, entering])
            may_grow = self._step(u, active, signs[active], slope[active])
        raise RuntimeError(
            f"The LASSO did not settle at lambda_={lambda_:g}: the columns are collinear to within "
            "rounding. Raise lambda_, or drop some columns."
        )

    def _step(
        self, u: np.ndarray, active: np.ndarray, signs: np.ndarray, slope: np.ndarray
    ) -> bool:
        """Move u towards the minimum for these signs, and say whether it arrived."""
        G, now = self._block_of_G(active), u[active]
        while True:
            step = _solve_damped(G, slope)
            # A newcomer must set off the way it is pulled.
            wanted = (now != 0) | (step * signs > 0)
            if wanted.all():
                break
            if not wanted.any():
                wanted[np.abs(slope).argmax()] = True
            G = G[wanted][:, wanted]
            active, signs, slope, now = active[wanted], signs[wanted], slope[wanted], now[wanted]
        crossing = (now + step) * signs < 0
        if not crossing.any():
            u[active] += step
            return True
        # Stopping at the first zero always gains. Going on, with each weight held at zero as it
        # gets there, may gain more and drop many at once.
        reach = np.full(len(now), np.inf)
        reach[crossing] = -now[crossing] / step[crossing]
        stops = np.sort(np.append(reach[crossing], 1.0))
        stops = stops[:: 1 + len(stops) // 16, None]
        moves = np.where(reach <= stops, -now, stops * step)
        u[active] += moves[((slope - moves @ G / 2) * moves).sum(axis=1).argmax()]
        return False

    def _finish_by_qr(self, u: np.ndarray, t: np.ndarray) -> None:
        """Go on one sign at a time, from the columns themselves: slower, with twice the digits."""
        columns, z, _ = self.error.triangle
        columns, signs = columns * self.scale, np.sign(u)
        for _ in range(20 * len(u)):
            active = signs.nonzero()[0]
            now, damping = u[active], 1e-15 * np.eye(len(active))
            Q, R = np.linalg.qr(np.vstack([columns[:, active], damping]))
            fitted = np.append(z, damping @ now) @ Q
            fitted -= solve_triangular(R, (t * signs)[active], trans="T")
            step = solve_triangular(R, fitted) - now
            crossing = ((now + step) * signs[active] < 0).nonzero()[0]
            if len(crossing):
                reach = -now[crossing] / step[crossing]
                if reach.min() <= 0:  # The newcomer's pull was only rounding.
                    return
                u[active] += reach.min() * step
                first = active[crossing[reach.argmin()]]
                u[first] = signs[first] = 0
                continue
            u[active] += step
            slope = soft_threshold.unchecked((z - Q[: len(z)] @ fitted) @ columns, t) * (signs == 0)
            entering = np.abs(slope).argmax()
            if abs(slope[entering]) <= 1e-15 * self.y_length:
                return
            signs[entering] = np.sign(slope[entering])

    def _times_G(self, u: np.ndarray) -> np.ndarray:
        if not self.by_columns:
            return self.G @ u
        X, active = self.error.centered[0], u.nonzero()[0]
        return X.take(active, axis=1) @ (u * self.scale)[active] @ X * self.scale

    def _block_of_G(self, active: np.ndarray) -> np.ndarray:
        if not self.by_columns:
            return self.G.take(active, axis=0).take(active, axis=1)
        columns = self.error.centered[0].take(active, axis=1) * self.scale[active]
        return columns.T @ columns


def _solve_damped(G: np.ndarray, slope: np.ndarray) -> np.ndarray:
    """G⁻¹ slope. Where G is singular, the step is long, and runs until a weight reaches zero."""
    damping = 1e-15
    while True:
        damped = G.copy()
        damped.flat[:: len(G) + 1] += damping
        _, step, failed = lapack.dposv(damped.T, slope, lower=True, overwrite_a=True)
        if not failed:
            return step
        damping *= 30
