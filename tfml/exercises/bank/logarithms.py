"""The mistake that every exercise on information shares."""

from tfml.exercises import Mistake

OTHER_BASE = Mistake(
    "base",
    "You used another base; these exercises want nats, from the natural log.",
    [{"np.log": "np.log2"}, {"np.log": "np.log10"}],
)
