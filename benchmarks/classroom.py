"""A class on a real JupyterHub: python benchmarks/classroom.py [STUDENTS [MOVES]]

Each student runs lesson 1, and then moves a lab slider once a second. There is no browser.
"""

import asyncio
import json
import math
import sys
import tempfile
import time
from pathlib import Path
from uuid import uuid4

import numpy as np
import psutil
from timing import report
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from xgbteach.server.lessons import notebooks

STUDENTS, MOVES, LARGE_CLASS = 30, 60, 300
ARRIVING = 2  # students at a time
BUSY = 0.7  # the share of its cores that a hub should use, so that moves seldom queue
LESSON = notebooks()[0]


class Student:
    """Sends what a browser sends, through the hub's proxy and the student's own server."""

    def __init__(self, hub, name):
        self.hub, self.name = hub, name

    async def arrive(self):
        def start():
            self.hub.enrol(self.name)
            self.hub.start(self.name)
            session = {"path": LESSON.name, "name": LESSON.name, "type": "notebook"}
            return self.hub.ask("POST", f"user/{self.name}/api/sessions", session)["kernel"]["id"]

        started = time.perf_counter()
        kernel = await asyncio.to_thread(start)
        address = f"ws{self.hub.address[4:]}/user/{self.name}/api/kernels/{kernel}/channels"
        headers = {"Authorization": f"token {self.hub.token}"}
        request = HTTPRequest(address, headers=headers, request_timeout=120)
        self.socket = await websocket_connect(request)
        await self.ask("kernel_info_request", {})
        connected, opened = time.perf_counter(), []
        for cell in json.loads(LESSON.read_bytes())["cells"]:
            if cell["cell_type"] == "code":
                code = {"code": "".join(cell["source"]), "silent": False}
                opened += [content for _, content in await self.ask("execute_request", code)]
        self.lab = next(c["comm_id"] for c in opened if "data_seed" in traits(c).get("state", ()))
        self.opening = next(traits(c)["state"] for c in opened if c.get("comm_id") == self.lab)
        return connected - started, time.perf_counter() - connected

    async def ask(self, kind, content):
        """What the kernel publishes until it is idle again, each with the time that it came."""
        header = {"msg_id": uuid4().hex, "msg_type": kind, "session": self.name, "version": "5.3"}
        message = {"header": header, "parent_header": {}, "metadata": {}, "content": content}
        await self.socket.write_message(json.dumps(message | {"channel": "shell"}))
        heard = []
        while True:
            reply = json.loads(await asyncio.wait_for(self.socket.read_message(), 120))
            if reply["parent_header"].get("msg_id") != header["msg_id"]:
                continue
            assert reply["msg_type"] != "error", reply["content"]
            heard.append((time.perf_counter(), reply["content"]))
            if reply["content"].get("execution_state") == "idle":
                return heard

    async def tell_lab(self, content):
        data = {"method": "custom", "content": content}
        return await self.ask("comm_msg", {"comm_id": self.lab, "data": data})

    async def work(self, start, moves):
        """Each move is a far jump, and then a wish for the states around it."""
        times = []
        for move in range(1, moves + 1):
            await asyncio.sleep(start + move - time.perf_counter())
            change = {"data_seed": 1 + 3 * move % 190}
            heard = await self.tell_lab({"state": change})
            answered = next(at for at, content in heard if "part0" in traits(content))
            times.append(answered - (start + move))
            state = self.opening | change
            names = ("max_depth", "data_seed", "label_seed")
            await self.tell_lab({"ahead": [state | {name: state[name] + 1} for name in names]})
            await self.tell_lab({"ahead": [state | {name: state[name] - 1} for name in names[:2]]})
        return times


def traits(content):
    return content.get("data", {}).get("state", {})


def processor_time(processes):
    return sum(sum(process.cpu_times()[:2]) for process in processes)


async def lesson(hub, count, moves):
    students, door = [Student(hub, f"s{i}") for i in range(count)], asyncio.Semaphore(ARRIVING)

    async def arrive(student):
        async with door:
            return await student.arrive()

    top = psutil.Process(hub.process.pid)
    shared = [top, *top.children(recursive=True)]  # the hub and its proxy
    starting, running = np.median(await asyncio.gather(*map(arrive, students)), axis=0)
    own = [process for process in top.children(recursive=True) if process not in shared]
    arrived, before = processor_time(own), processor_time(shared)
    starts = time.perf_counter() + np.random.default_rng(0).random(count)
    times = np.ravel(await asyncio.gather(*(s.work(t, moves) for s, t in zip(students, starts))))
    per_move = (processor_time(own) - arrived) / len(times)
    in_proxy = (processor_time(shared) - before) / len(times)
    each = sum(process.memory_full_info().uss for process in own) / count
    once = sum(process.memory_full_info().pss for process in own + shared) - each * count
    for student in students:
        student.socket.close()

    report(f"{count} students: start a server and a kernel, {ARRIVING} at a time", starting)
    report("run lesson 1", running)
    report(f"answer a move: median of {len(times):,}, no error", np.median(times))
    report("95th percentile", np.percentile(times, 95))
    report("processor time for a student to arrive", arrived / count)
    report("processor time for a move, in a student's server and kernel", per_move)
    report("the same, in the hub and its proxy", in_proxy)
    print(
        f"\nMemory: {each / 1e6:.0f} MB a student, and {once / 1e6:.0f} MB once. "
        f"{LARGE_CLASS} students who each move once a second need "
        f"{(once + LARGE_CLASS * each) / 1e9:.0f} GB and "
        f"{math.ceil(LARGE_CLASS * (per_move + in_proxy) / BUSY)} cores, {BUSY:.0%} busy. "
        f"The proxy, which has one thread, would use {LARGE_CLASS * in_proxy:.0%} of a core."
    )


def run(folder, students=STUDENTS, moves=MOVES):
    from jupyter_lab import serve_hub

    with serve_hub(folder) as hub:
        asyncio.run(lesson(hub, students, moves))


if __name__ == "__main__":
    sys.path.append(str(Path(__file__).parents[1] / "tests"))  # for jupyter_lab.py
    with tempfile.TemporaryDirectory() as folder:
        run(Path(folder), *map(int, sys.argv[1:]))
