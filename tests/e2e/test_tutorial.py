"""The tutorial's commands, in order and as they stand, with Chromium for the steps in the browser."""

import re
import shlex
import signal
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from tests.helpers import ROOT, browser

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text("utf-8")
NUMKB = f'numkb() {{ {shlex.quote(sys.executable)} -P -m numkb "$@"; }}\n'


def shell(script, folder):
    done = subprocess.run(["bash", "-ec", NUMKB + script], cwd=folder, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, done.stderr
    return done.stdout


def lines(text):
    """A confidence may differ by a point between machines."""
    return [re.sub(r"\d+%", "%", each) for each in text.splitlines() if each != "..."]


@contextmanager
def web(folder):
    command = [sys.executable, "-P", "-m", "numkb", "web", "--port", "0", "--timeout", "120"]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
        finally:
            process.send_signal(signal.SIGINT)
    assert process.returncode == 0


def correct_in_the_browser(folder):
    grouped, misread, reading = (" ".join(each.split()) for each in re.findall(r"(?s)\*\*(.+?)\*\*", TUTORIAL))
    with web(folder) as address, browser() as page:
        page.set_default_timeout(120_000)
        page.goto(address)
        expect(page.locator(".examples a").first).to_contain_text("shop")
        for question, shown in [(grouped, "202.5"), (misread, "Pedal Works")]:
            page.get_by_label("Question", exact=True).fill(question)
            page.get_by_role("button", name="Ask").click()
            expect(page.locator("#answer")).to_contain_text(shown, timeout=120_000)
            expect(page.locator(".chart")).to_contain_text(shown)
        page.locator(".readings > li", has_text=reading).get_by_role("button", name="This is right").click()
        expect(page.locator(".headline")).to_have_text("Mill Bakery", timeout=120_000)
        expect(page.locator(".saved")).to_contain_text("--questions corrections.jsonl")


def test_a_table_is_loaded_asked_corrected_and_then_answered_rightly(tmp_path):
    blocks = re.findall(r"(?s)```(sh|console)\n(.*?)```", TUTORIAL)
    for language, block in blocks:
        if block == "numkb web\n":
            correct_in_the_browser(tmp_path)
        elif language == "sh":
            shell(block, tmp_path)
        for command, _, shown in (each.partition("\n") for each in re.split(r"(?m)^\$ ", block)[1:]):
            printed = lines(shell(command, tmp_path))
            assert [each for each in printed if each in lines(shown)] == lines(shown), printed
    assert sum(block.count("$ numkb ask") for _, block in blocks) == 5


def test_the_readme_gives_the_tutorials_commands():
    commands = re.findall(r"(?m)^numkb (?:run --dump shops|web).*", (ROOT / "README.md").read_text("utf-8"))
    assert commands == re.findall(r"(?m)^numkb (?:run|web).*", TUTORIAL)
