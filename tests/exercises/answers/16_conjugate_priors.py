import math


def beta_map(x, a, b):
    ones, zeros = list(x).count(1), list(x).count(0)
    weight_of_one, weight_of_zero = ones + a - 1, zeros + b - 1
    return weight_of_one / (weight_of_one + weight_of_zero)


def beta_log_evidence(x, a, b):
    """The product of the predictions, one throw at a time."""
    total = 0.0
    for throw in x:
        total += math.log((a if throw else b) / (a + b))
        a, b = a + throw, b + 1 - throw
    return total


def bernoulli_natural(mu):
    return [math.log(mu) - math.log1p(-mu), -math.log1p(-mu)]


WRONG = {
    "beta_map": [
        ("mean for mode", {"a - 1": "a", "b - 1": "b"}),
        ("counts swapped", {"ones, zeros =": "zeros, ones ="}),
        ("prior ignored", {" + a - 1": "", " + b - 1": ""}),
    ],
    "beta_log_evidence": [
        (
            "prior normaliser missing",
            {"0.0": "math.lgamma(a) + math.lgamma(b) - math.lgamma(a + b)"},
        ),
        ("binomial coefficient added", {"0.0": "math.log(math.comb(len(x), sum(x)))"}),
        (None, {"b + 1 - throw": "b"}),
    ],
    "bernoulli_natural": [
        ("log for logit", {" - math.log1p(-mu),": ","}),
        ("log-normaliser's sign", {", -math": ", math"}),
    ],
}
SURVIVORS = {
    "bernoulli_natural": {
        **dict.fromkeys(
            ["return (eta, float(log_normalizer))", "return (float(eta), log_normalizer)"],
            "a NumPy number is as good as a float",
        ),
    },
}
