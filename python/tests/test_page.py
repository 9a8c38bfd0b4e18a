"""The examples of docs/python.md, run outside the checkout."""

import re
import subprocess
import sys
from pathlib import Path

PAGE = Path(__file__).parents[2] / "docs" / "python.md"


def test_the_examples_run(tmp_path):
    fences = re.findall(
        r"^```(\w+) ?(\S*)\n(.*?)^```", PAGE.read_text("utf-8"), re.MULTILINE | re.DOTALL
    )
    for _, name, body in fences:
        if name:
            (tmp_path / name).write_text(body, "utf-8")
    session = "\n".join(body for kind, _, body in fences if kind == "pycon")
    assert session.count(">>>") > 10
    (tmp_path / "test_session.txt").write_text(session, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert run.returncode == 0 and "14 passed, 2 skipped" in run.stdout, run.stdout
