"""Printing in an installed Firefox, which Playwright cannot drive, through WebDriver BiDi."""

import json
import re
import shutil
import subprocess
from base64 import b64decode
from contextlib import closing

import websocket

FIREFOX = shutil.which("firefox") or shutil.which("firefox-esr")


def printed_by_firefox(address, folder, pages):
    (profile := folder / "profile").mkdir()
    options = ["--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen([FIREFOX, *options], stderr=subprocess.PIPE, text=True) as process:
        try:
            server = next(filter(None, (re.search(r"ws://\S+", line) for line in process.stderr)))
            link = websocket.create_connection(f"{server[0]}/session", 60, suppress_origin=True)

            def call(method, **params):
                link.send(json.dumps({"id": 1, "method": method, "params": params}))
                return json.loads(link.recv())["result"]

            with closing(link):
                call("session.new", capabilities={})
                tab = call("browsingContext.getTree")["contexts"][0]["context"]
                call("browsingContext.navigate", context=tab, url=address, wait="complete")
                return b64decode(
                    call("browsingContext.print", context=tab, pageRanges=[pages])["data"]
                )
        finally:
            process.terminate()
