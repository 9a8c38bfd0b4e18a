"""The ways in which a browser reaches the page."""

import os
import subprocess
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from conftest import COMMAND


def test_the_address_works_without_its_last_slash(open_editor: Callable[[str], Any]) -> None:
    editor = open_editor("A: 1, 2\n")
    editor.page.goto(editor.address.rstrip("/"))
    assert editor.text() == "A: 1, 2\n"
    assert editor.page.url == editor.address


def test_the_private_file_leads_to_the_page(browser: Any, tmp_path: Path) -> None:
    opener, arguments = tmp_path / "xdg-open", tmp_path / "arguments"
    opener.write_text(f'#!/bin/sh\necho "$@" > "{arguments}"\n')
    opener.chmod(0o755)
    arguments.write_text("")
    environment = {**os.environ, "PATH": f"{tmp_path}{os.pathsep}{os.environ['PATH']}"}
    server = subprocess.Popen([COMMAND, "edit", tmp_path / "m.tcsat"], env=environment)
    try:
        while not arguments.read_text() and server.poll() is None:
            time.sleep(0.02)
        with browser.new_page() as page:
            page.goto(Path(arguments.read_text().strip()).as_uri())
            assert page.get_by_role("heading", name="m.tcsat").inner_text() == "m.tcsat"
    finally:
        server.terminate()
        server.wait()
