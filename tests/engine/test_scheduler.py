"""The loop that runs a DAG, on DAGs of its own."""

import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from numkb.config.settings import Settings
from numkb.engine.context import Stopped, stop
from numkb.engine.dag import Condition, Dag
from numkb.engine.runner import Outcome, reused
from numkb.engine.scheduler import schedule
from numkb.engine.step import Step
from numkb.errors import NumkbError


@pytest.fixture(autouse=True)
def _not_stopped():
    stop.clear()
    yield
    stop.clear()


def steps_of(**needs):
    return [Step(name, "train", "", tuple(each)) for name, each in needs.items()]


@st.composite
def dags(draw):
    names = "abcdefgh"[: draw(st.integers(1, 8))]
    return steps_of(**{name: [each for each in names[:at] if draw(st.booleans())] for at, name in enumerate(names)})


@given(dags(), st.booleans())
def test_each_step_runs_once_and_after_all_that_it_needs(steps, side_by_side):
    ran = []

    def run(step, done):
        ran.append(step.name)
        return Outcome(step.name, step.name + "".join(done[need].version for need in step.needs), False)

    outcomes = schedule(steps, run, side_by_side=side_by_side)
    assert list(outcomes) == sorted(ran) == [step.name for step in steps]
    dag = Dag({step.name: step for step in steps})
    assert {name: set(each.version) for name, each in outcomes.items()} == {name: dag.upstream(name) for name in ran}


def test_a_step_does_not_wait_for_one_that_it_does_not_need():
    third_ran = threading.Event()

    def run(step, done):
        if step.name == "c":
            third_ran.set()
        assert step.name != "a" or third_ran.wait(60)
        return Outcome(step.name, "", False)

    assert list(schedule(steps_of(a="", b="", c="b", d="ac"), run)) == list("abcd")


def test_a_failure_stops_the_others_and_is_the_error_that_is_raised():
    started = []

    def run(step, done):
        started.append(step.name)
        if step.name == "a" and stop.wait(60):
            raise Stopped("a")
        raise NumkbError(f"{step.name} failed")

    with pytest.raises(NumkbError, match="b failed"):
        schedule(steps_of(a="", b="", c="b"), run)
    assert sorted(started) == ["a", "b"]


def test_an_upstream_version_is_used_but_never_stands_in_for_a_step_that_is_to_run():
    def run(step, done):
        return Outcome(step.name, step.name + "".join(done[need].version for need in step.needs), False)

    assert schedule(steps_of(b="a", c="b"), run, reused({"a": "1", "b": "2"}))["c"].version == "cb1"
    with pytest.raises(NumkbError, match="`versions` has none of a"):
        schedule(steps_of(b="a"), run)


def test_a_step_that_the_settings_leave_out_is_needed_by_none():
    off = Condition(("b",), lambda settings: settings.seed > 0, "the seed is 0")
    dag = Dag({step.name: step for step in steps_of(a="", b="a", c="ab")}, [off])
    assert {step.name: step.needs for step in dag.select("abc").wired(Settings())} == {"a": (), "c": ("a",)}
    with pytest.raises(NumkbError, match="no step b, because the seed is 0"):
        dag.select("abc", named=["b"]).wired(Settings())
