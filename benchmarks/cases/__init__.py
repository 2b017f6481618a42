"""The sweep's contests, a module for each package. See benchmarks/sweep/contest.py."""
