"""Time and memory at ten times the trees, and at ten times the rows."""

import multiprocessing
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import psutil
from functions import table
from timing import large, report, timed

import xgbteach as xt


def peak_memory(warm_up, call):
    """How far `call` raises the resident memory of this process, in MB."""
    warm_up()
    process = psutil.Process()
    start = peak = process.memory_info().rss
    (worker := threading.Thread(target=call)).start()
    while worker.is_alive():
        peak = max(peak, process.memory_info().rss)
        time.sleep(0.001)
    return (peak - start) / 1e6


def measure(what, *calls):
    warm_up = partial(xt.replay, xt.train_toy(), *xt.toy_data())
    memory = []
    for call in calls:
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as fresh:
            memory.append(fresh.submit(peak_memory, warm_up, call).result())
    small, big = timed(*calls)
    growth = f"time ×{big / small:.1f}, memory ×{memory[1] / memory[0]:.1f} ({memory[1]:.0f} MB)"
    report(what, big, growth)


def explore(*arguments):
    xt.explore(*arguments)


def run(folder):
    booster, X, y = large()
    few = booster[:100]
    measure("`splits`, 100 → 1,000 trees", *(partial(xt.splits, b) for b in (few, booster)))
    for name, call in (
        ("replay", xt.replay),
        ("held_out_gain", xt.held_out_gain),
        ("explore", explore),
    ):
        measure(f"`{name}`, 100 → 1,000 trees", *(partial(call, b, X, y) for b in (few, booster)))
        by_rows = (partial(call, few, X[:n], y[:n]) for n in (10_000, 100_000))
        measure(f"`{name}`, 10,000 → 100,000 rows", *by_rows)
    tables = (partial(xt.read_table, table(folder, rows)) for rows in (50_000, 500_000))
    measure("`read_table`, 50,000 → 500,000 rows", *tables)
