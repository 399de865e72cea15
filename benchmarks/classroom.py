"""Thirty kernels on this machine, each moving a lab slider once a second for a minute."""

import asyncio
import subprocess
import time

import numpy as np
import psutil
from jupyter_client.manager import start_new_async_kernel
from timing import report

import xgbteach as xt

STUDENTS, MOVES = 30, 60
OPEN = "import xgbteach as xt; lab = xt.lab(); print(lab.view.model_id)"


async def student(client, view, start):
    """Send what the browser sends: a far jump, then a wish for the states around it."""

    async def ask(data):
        """When the picture came back. It returns once the kernel is idle again."""
        client.shell_channel.send(client.session.msg("comm_msg", {"comm_id": view, "data": data}))
        answered = None
        while True:
            message = await client.get_iopub_msg(timeout=30)
            content = message["content"]
            assert message["msg_type"] not in ("error", "stream"), content
            if "part0" in content.get("data", {}).get("state", {}):
                answered = time.perf_counter()
            if content.get("execution_state") == "idle":
                return answered

    times, opening = [], xt.lab().state
    for move in range(1, MOVES + 1):
        await asyncio.sleep(start + move - time.perf_counter())
        state = opening | {"data_seed": 3 * move}
        answered = await ask({"method": "custom", "content": {"state": state}})
        times.append(answered - (start + move))
        around = [
            state | {name: state[name] + 1} for name in ("max_depth", "data_seed", "label_seed")
        ]
        around += [state | {name: state[name] - 1} for name in ("max_depth", "data_seed")]
        for wanted in (around[:3], around[3:]):
            await ask({"method": "custom", "content": {"ahead": wanted}})
    return times


async def lesson():
    kernels, seats = [], []
    try:
        for _ in range(STUDENTS):
            kernels.append(await start_new_async_kernel(stderr=subprocess.DEVNULL))
            client, seen = kernels[-1][1], []
            await client.execute_interactive(OPEN, output_hook=seen.append, timeout=120)
            printed = "".join(m["content"]["text"] for m in seen if m["msg_type"] == "stream")
            seats.append((client, printed.strip()))
        starts = time.perf_counter() + np.random.default_rng(0).random(STUDENTS)
        times = np.ravel(await asyncio.gather(*(student(*s, t) for s, t in zip(seats, starts))))
        memory = [
            psutil.Process(manager.provisioner.pid).memory_full_info() for manager, _ in kernels
        ]
    finally:
        for manager, client in kernels:
            client.stop_channels()
            await manager.shutdown_kernel(now=True)
    own, resident = (np.mean([getattr(m, kind) for m in memory]) / 1e6 for kind in ("uss", "rss"))
    report(f"median of {len(times):,} moves, no error", np.median(times))
    report(
        "95th percentile",
        np.percentile(times, 95),
        f"{own:.0f} MB a student ({resident:.0f} MB with shared libraries)",
    )


def run(folder):
    asyncio.run(lesson())
