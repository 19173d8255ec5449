"""Every model trains as it did when its loss curve was stored, and keeps the released names of its weights."""

import json
from functools import cache, partial

import pytest

from tests.helpers import released
from tests.quality.curves import CURVES, MODELS, train

TOLERANCE = 0.02
"""Other CPU instructions and another number of threads moved no point by more than 0.4 %."""
ADDED = {"numtransformer": "description.", "plugin-hops": "ranker."}


@pytest.fixture(scope="module")
def trained_briefly(tmp_path_factory):
    return cache(partial(train, folder=tmp_path_factory.mktemp("curves")))


@pytest.mark.parametrize("model", MODELS)
def test_the_loss_follows_its_stored_curve(trained_briefly, model):
    """A loss that is too low fails too, since a lost term or a leaked answer would lower it."""
    losses, _ = trained_briefly(model)
    expected = pytest.approx(json.loads(CURVES.read_text())[model], rel=TOLERANCE, abs=0.002)
    assert losses == expected, "If training was meant to change, run: python -m tests.quality.curves"


@pytest.mark.parametrize("model", MODELS)
def test_the_weights_keep_their_released_names_and_shapes(trained_briefly, model):
    """A model may gain a part, if a released configuration leaves that out."""
    _, shapes = trained_briefly(model)
    for file, expected in released("weights")[model].items():
        added = ADDED.get(model, ())
        assert {name: shape for name, shape in shapes[file].items() if not name.startswith(added)} == expected
