"""A real Dask cluster for the tests: two worker processes, on loopback only."""

import os
from contextlib import contextmanager
from unittest.mock import patch


@contextmanager
def local_cluster(**options):
    from distributed import Client, LocalCluster  # Slow to load, and few tests need it.

    settings = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "processes": True,
        "host": "127.0.0.1",
        "dashboard_address": None,
        # Even with no dashboard, the scheduler serves its health page: keep that on loopback too.
        "scheduler_kwargs": {"dashboard_address": "127.0.0.1:0"},
    }
    # Dask leaves its workers' hash seed and thread limits in this process's environment.
    with (
        patch.dict(os.environ),
        LocalCluster(**settings | options) as cluster,
        Client(cluster) as client,
    ):
        yield client


def kill_worker_once(block, marker):
    """Pass ``block`` on, but end the first worker that gets here. Its pid goes in ``marker``."""
    from distributed import get_worker

    get_worker()  # Raises anywhere but on a worker, so that it never ends pytest itself.
    try:
        with open(marker, "x") as handle:
            handle.write(str(os.getpid()))
    except FileExistsError:
        return block
    os._exit(1)
