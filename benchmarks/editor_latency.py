"""Times the answers of `tcsat edit`, as its page asks for them, on a copy of each model.

    editor_latency.py TCSAT MODEL…

Each round previews a rule that forbids a random pair, saves it, asks for the findings, and undoes it.
"""

from __future__ import annotations

import json
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import urllib.request
from collections import defaultdict
from pathlib import Path
from typing import Any

ROUNDS = 20


class Page:
    def __init__(self, address: str) -> None:
        self.address = address
        self.version = None
        self.milliseconds: defaultdict[str, list[float]] = defaultdict(list)
        self.opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))

    def ask(self, question: str, **details: object) -> Any:
        body = json.dumps({"ask": question, "version": self.version, **details}).encode()
        headers = {"Content-Type": "application/json"}
        answer = json.load(
            self.opener.open(urllib.request.Request(self.address + "ask", body, headers))
        )
        if question in ("state", "change"):
            self.version = answer["version"]
        return answer

    def record(self, step: str, started: float) -> None:
        self.milliseconds[step].append(1000 * (time.perf_counter() - started))


def value_name(value: Any) -> str:
    return str(value["name"] if isinstance(value, dict) else value)


def measure(page: Page, values: dict[str, list[str]]) -> None:
    chance = random.Random(0)
    page.ask("state")
    for _ in range(ROUNDS):
        pair = [(name, chance.choice(values[name])) for name in chance.sample(list(values), 2)]
        text = "never " + " and ".join(f'"{name}"["{value}"]' for name, value in pair)
        edit = {"kind": "add_line", "below": "rules", "text": text}
        started = time.perf_counter()
        page.ask("draft", sentence=" never with ".join(f"{name} {value}" for name, value in pair))
        page.record("draft", started)
        started = time.perf_counter()
        page.ask("preview", edit=edit, with_effects=True)
        page.record("preview", started)
        started = time.perf_counter()
        page.ask("change", action={"edit": edit})
        page.ask("findings")
        page.record("save and findings", started)
        page.ask("change", action="undo")


def main(tcsat: str, *models: str) -> None:
    for model in models:
        folder = Path(tempfile.mkdtemp())
        copy = folder / "model.tcsat"
        described = folder / "model.json"
        for path in (copy, described):
            subprocess.run([tcsat, "convert", model, "-o", path], check=True, capture_output=True)
        values = {
            parameter["name"]: [value_name(value) for value in parameter["values"]]
            for parameter in json.loads(described.read_bytes())["parameters"]
        }
        command = [tcsat, "edit", str(copy), "--no-open"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            assert server.stdout
            page = Page(server.stdout.readline().strip())
            try:
                measure(page, values)
            finally:
                server.kill()
        shutil.rmtree(folder)
        for step, times in page.milliseconds.items():
            figures = f"median {statistics.median(times):.0f} ms, slowest {max(times):.0f} ms"
            print(f"{Path(model).stem} ({len(values)} parameters), {step}: {figures}")


if __name__ == "__main__":
    main(*sys.argv[1:])
