import pytest

from tfml.exercises import catalogue, learner


@pytest.fixture(autouse=True)
def fresh_learner(tmp_path, monkeypatch):
    """An empty working folder, no hints given, and none of another test's own exercises."""
    monkeypatch.chdir(tmp_path)
    learner._hints_given.clear()
    yield
    catalogue._own.clear()
