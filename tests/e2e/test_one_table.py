"""One CSV file goes from `numkb run` to an answer, though it gives the paper's models no question."""

import json
import random

import pytest

from numkb.errors import NumkbError
from tests.helpers import ENCODER, Built, numkb

HEIGHTS = random.Random(0).sample(range(1000, 29_000), 40)
TABLE = "Name,Height (ft)\n" + "".join(f"Peak {number},{height}\n" for number, height in enumerate(HEIGHTS))


def test_a_run_readies_the_planner_alone_and_then_has_nothing_to_do(tmp_path):
    (tmp_path / "mountains.csv").write_text(TABLE)
    command = ["run", "--dump", "mountains.csv", "--set", f"encoder.name={ENCODER}"]
    said = numkb(*command, cwd=tmp_path).stdout
    assert "the paper's models were not trained" in said
    assert "numkb ask 'Which mountain has the highest" in said
    reply = json.loads(numkb("ask", "which is the highest mountain", "--json", cwd=tmp_path).stdout)
    assert [each["name"] for each in reply["answers"]] == [f"Peak {HEIGHTS.index(max(HEIGHTS))}"]
    assert "Nothing to do" in numkb(*command, cwd=tmp_path).stdout
    refused = numkb(*command, "--until", "evaluate", cwd=tmp_path, check=False)
    assert "no step evaluate, because no question is given" in refused.stderr


def test_without_the_planner_there_is_nothing_to_train(tmp_path):
    with pytest.raises(NumkbError, match=r"no question to train on.*planner\.enabled=true"):
        Built(tmp_path, TABLE, until="evaluate", name="mountains.csv")
