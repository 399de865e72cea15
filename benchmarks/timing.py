"""Timing in turns, the inputs that sections share, and the rows of the report."""

import time
from functools import cache
from statistics import median

import numpy as np
import xgboost as xgb


def spelled(seconds):
    return f"{seconds:.2f} s" if seconds >= 1 else f"{1000 * seconds:.3g} ms"


def report(what, ours, baseline="", theirs=None):
    versus = f"{spelled(theirs)} | {theirs / ours:.2f}×" if theirs else " | "
    print(f"| {what} | {spelled(ours)} | {baseline} | {versus} |", flush=True)


def timed(*calls):
    """Each call's median time, after one turn to warm up. They take turns for 3 s, and get three
    each unless that would take over 20 s.
    """
    times, began = [[] for _ in calls], time.perf_counter()
    while len(times[0]) < 2 or time.perf_counter() - began < (20 if len(times[0]) < 4 else 3):
        for call, own in zip(calls, times):
            start = time.perf_counter()
            call()
            own.append(time.perf_counter() - start)
    return [median(own[1:]) for own in times]


def compare(what, ours, baseline, theirs):
    mine, other = timed(ours, theirs)
    report(what, mine, baseline, other)


def rows(count, seed=1):
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(count, 30)).astype("f4")
    return X, X[:, :8].sum(axis=1) + X[:, 8] * X[:, 9] + 3 * rng.normal(size=count)


@cache
def large(trees=1000, count=100_000):
    """Trees of depth 8, about 400 nodes each at the default size, with their rows."""
    X, y = rows(count)
    return xgb.train({"max_depth": 8, "eta": 0.05}, xgb.DMatrix(X, y), trees), X, y
