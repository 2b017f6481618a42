"""Closed forms must agree with their oracles to 1e-8, which is stricter than the usual defaults."""

import numpy as np
import pytest


def assert_allclose(actual, desired, rtol=1e-8, atol=0):
    np.testing.assert_allclose(actual, desired, rtol, atol)


def approx(expected, rel=1e-8, abs=1e-12):
    return pytest.approx(expected, rel, abs)
