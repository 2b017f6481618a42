"""The mistakes that exercises with logarithms share."""

from tfml.exercises import Mistake

LOG_OF_ZERO = "math domain error|expected a positive input"  # From math.log, old and new.

OTHER_BASE = Mistake(
    "base",
    "You used another base; these exercises want nats, from the natural log.",
    [{"base=np.e": "base=2"}, {"base=np.e": "base=10"}],
)


def zero_log_zero(edits: dict[str, str]) -> Mistake:
    message = "A probability of 0 gave 0 * log(0), which is NaN; such a term counts as 0."
    return Mistake("0 log 0", message, edits, error=LOG_OF_ZERO)
