"""What import-linter cannot check of the layout."""

from pathlib import Path

import numkb
from numkb.tasks.dag import DAG

MOST_MEMBERS = 20


def sizes(package):
    inner = [each.parent for each in package.glob("*/__init__.py")]
    modules = [each for each in package.glob("*.py") if each.name != "__init__.py"]
    yield package.name, len(inner) + len(modules)
    for each in inner:
        yield from sizes(each)


def test_no_package_has_more_than_twenty_members():
    found = list(sizes(Path(numkb.__file__).parent))
    assert "normalise" in dict(found)
    assert [(name, size) for name, size in found if size > MOST_MEMBERS] == []


def test_each_step_names_a_function_and_comes_after_all_that_it_needs():
    names = list(DAG.steps)
    for at, step in enumerate(DAG.steps.values()):
        assert set(step.needs) <= set(names[:at]), step.name
        assert all(callable(step.load(each)) for each in filter(None, [step.function, step.watches])), step.name
