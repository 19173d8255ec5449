import json
import re
from functools import reduce
from itertools import pairwise, product

from numkb.config.settings import Settings
from numkb.config.yaml_file import setting_names
from numkb.tasks.dag import STEPS
from tests.helpers import ROOT


def test_every_setting_is_documented_with_its_default():
    documented = dict(re.findall(r"^\| `(\S+)` \| `?(.*?)`? \|", (ROOT / "docs/settings.md").read_text("utf-8"), re.M))
    defaults = {name: reduce(getattr, name.split("."), Settings()) for name in setting_names(Settings)}
    assert documented == {
        name: "" if value in (None, [], {}) else json.dumps(value).replace('"', "") for name, value in defaults.items()
    }


def test_the_diagram_shows_every_step_and_only_real_dependencies():
    readme = (ROOT / "README.md").read_text("utf-8")
    names = dict(re.findall(r"\b([A-Z])\[([\w-]+)\]", readme))
    chains = [
        [re.findall(r"\b[A-Z]\b", part) for part in re.split(r"-->(?:\|.*\|)?", line)] for line in readme.splitlines()
    ]
    pairs = [pair for chain in chains for left, right in pairwise(chain) for pair in product(left, right)]
    assert {names[letter] for pair in pairs for letter in pair} == set(STEPS)
    assert [(first, then) for first, then in pairs if names[first] not in STEPS[names[then]].needs] == []


def test_links_lead_somewhere():
    pages = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]
    links = [
        page.parent / link for page in pages for link in re.findall(r"\]\((?!http)([^)#]+)", page.read_text("utf-8"))
    ]
    assert len(links) > 10
    assert [link for link in links if not link.exists()] == []
