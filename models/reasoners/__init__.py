"""The basic reasoners. `docs/reasoners.md` lists where each departs from its paper."""

from collections.abc import Callable

from numkb.models.reasoners.base import Reasoner, Shape
from numkb.models.reasoners.embedkgqa import EmbedKGQA
from numkb.models.reasoners.graftnet import GraftNet
from numkb.models.reasoners.linear import OneHop
from numkb.models.reasoners.nsm import NSM
from numkb.models.reasoners.rearev import ReaRev

REASONERS: dict[str, Callable[[Shape], Reasoner]] = {
    "graftnet": GraftNet,
    "embedkgqa": EmbedKGQA,
    "nsm": NSM,
    "rearev": ReaRev,
    "linear": OneHop,
}
