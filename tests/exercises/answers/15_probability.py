def bayes_posterior(prior, likelihood):
    evidence = sum(p * chance for p, chance in zip(prior, likelihood, strict=True))
    return [prior[h] * likelihood[h] / evidence for h in range(len(prior))]


def categorical_mle(counts):
    draws = [k for k, count in enumerate(counts) for _ in range(count)]
    return [draws.count(k) / len(draws) for k in range(len(counts))]


def marginals(joint):
    return [sum(row) for row in joint], sum(joint)


def expectation(values, p):
    return sum(value * chance for value, chance in zip(values, p, strict=True))


WRONG = {
    "bayes_posterior": [
        ("unnormalised", {" / evidence": ""}),
        ("prior ignored", {"p * chance": "chance", "prior[h] * ": ""}),
        (None, {"p * chance": "p + chance"}),
    ],
    "categorical_mle": [
        ("divided by K", {"len(draws)": "len(counts)"}),
        ("smoothed", {"range(count)": "range(count + 1)"}),
    ],
}
