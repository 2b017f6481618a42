"""Questions on probability, priors, information and naive Bayes. The library gives each answer."""

import numpy as np

from tfml import probability as pr
from tfml.exercises.exams.question import Part, Question, added, whole


def bayes_rule(rng: np.random.Generator) -> Question:
    ill, found, alarm = (rng.integers([5, 14, 1], [31, 20, 6]) / [100, 20, 20]).tolist()
    prior, likelihood = [1 - ill, ill], [alarm, found]
    total = f"{found} * {ill} + {alarm} * {1 - ill:.2f}"
    positive = Part(
        "the probability of a positive result",
        pr.expectation(likelihood, prior),
        "p(+ | ill) p(ill) + p(+ | healthy) p(healthy)",
        total,
        {"You left out the healthy people who test positive.": found * ill},
    )
    posterior = Part(
        "the probability of illness after a positive result",
        pr.bayes_posterior(prior, likelihood)[1],
        "p(+ | ill) p(ill) / p(+)",
        f"{found} * {ill} / ({total})",
        {
            "You left out the prior.": found / (found + alarm),
            "You gave p(+ | ill); the question asks for p(ill | +).": found,
            "You did not divide by p(+).": found * ill,
        },
        (f"{found} * {ill} / a", f"1 - {alarm} * (1 - {ill}) / a"),
    )
    text = (
        f"{ill:.0%} of patients are ill.\n"
        f"A test is positive for {found:.0%} of the ill, and for {alarm:.0%} of the healthy."
    )
    return Question("Bayes' rule", text, (positive, posterior))


def coin(rng: np.random.Generator) -> Question:
    (a, b), (N1, N0) = whole(rng, 2, 4, 2), whole(rng, 1, 9, 2)
    belief, N = pr.Beta(a, b).update(ones=N1, zeros=N0), N1 + N0
    ml = Part(
        "the maximum-likelihood estimate of mu",
        pr.categorical_mle([N0, N1])[1],
        "N1 / N",
        f"{N1} / {N}",
    )
    mode = Part(
        "the MAP estimate of mu",
        belief.mode,
        "(N1 + a - 1) / (N + a + b - 2)",
        f"({N1} + {a} - 1) / ({N} + {a} + {b} - 2)",
        {
            "You gave the posterior's mean, not its mode.": belief.mean,
            "You left out the prior.": N1 / N,
        },
    )
    predictive = Part(
        "the probability that the next throw is heads",
        belief.predictive,
        "(N1 + a) / (N + a + b)",
        f"({N1} + {a}) / ({N} + {a} + {b})",
        {"You gave the posterior's mode; the predictive is its mean.": belief.mode},
    )
    text = (
        f"A coin's probability of heads, mu, has the prior Beta({a}, {b}).\n"
        f"Of {N} throws, the number of heads is {N1}."
    )
    return Question("Conjugate priors", text, (ml, mode, predictive))


def poisson(rng: np.random.Generator) -> Question:
    (rate, lambda_, nu), x = whole(rng, 2, 6, 3), whole(rng, 0, 9, 3)
    family = pr.PoissonFamily()
    natural = Part(
        f"the natural parameter eta when the rate is {rate}",
        family.natural(rate).item(),
        "log(rate)",
        f"log({rate})",
        {"You gave the rate itself, which is a(eta).": rate},
    )
    expected = Part(
        "lambda / nu after the update, which is the expected next count",
        pr.ConjugatePrior(family, lambda_, nu).update(x).mean_statistics.item(),
        "(lambda + sum of t(x)) / (nu + N)",
        f"({lambda_} + {added(x)}) / ({nu} + 3)",
        {
            "You left out the prior.": sum(x) / 3,
            "You added 1 to nu; add 1 for each count.": (lambda_ + sum(x)) / (nu + 1),
        },
    )
    text = (
        "A Poisson count has p(x) = rate^x exp(-rate) / x!.\n"
        f"Its conjugate prior has lambda = {lambda_} and nu = {nu}, and you observe the counts {x}."
    )
    return Question("Exponential families", text, (natural, expected))


def information(rng: np.random.Generator) -> Question:
    (upper, lower), [first], [tenths] = (
        whole(rng, 1, 3, 2),
        whole(rng, 3, 11, 1),
        whole(rng, 1, 9, 1),
    )
    joint = np.array([[first, upper], [lower, 20 - first - upper - lower]]) / 20
    p, p_y = (marginal.round(2) for marginal in pr.marginals(joint))
    q = np.array([tenths, 10 - tenths]) / 10

    def bits(distribution: np.ndarray) -> str:
        return f"({added(f'{v} * log2(1 / {v})' for v in distribution.ravel())})"

    in_nats = "You used the natural log; bits need base 2."
    entropy = Part(
        "H[x] in bits",
        pr.entropy(p, base=2),
        "sum of p(x) log2(1 / p(x))",
        bits(p),
        {in_nats: pr.entropy(p)},
    )
    divergence = Part(
        f"KL(p(x) || q) in bits, where q(x = 0) = {q[0]} and q(x = 1) = {q[1]}",
        pr.kl_divergence(p, q, base=2),
        "sum of p log2(p / q)",
        added(f"{u} * log2({u} / {v})" for u, v in zip(p, q, strict=True)),
        {
            in_nats: pr.kl_divergence(p, q),
            "You reversed the two distributions.": pr.kl_divergence(q, p, base=2),
            "You gave the cross-entropy.": pr.cross_entropy(p, q, base=2),
        },
        (f"{pr.cross_entropy(p, q, base=2)} - a",),
    )
    mutual = Part(
        "I[x; y] in bits",
        pr.mutual_information(joint, base=2),
        "H[x] + H[y] - H[x, y]",
        f"({bits(p)}\n       + {bits(p_y)}\n       - {bits(joint)})",
        {
            in_nats: pr.mutual_information(joint),
            "You gave the joint entropy.": pr.entropy(joint, base=2),
        },
        (f"a + {pr.entropy(p_y, base=2)} - {pr.entropy(joint, base=2)}",),
    )
    rows = (f"x = {x}    {row[0]:.2f}   {row[1]:.2f}" for x, row in enumerate(joint))
    text = "\n".join(["p(x, y)  y = 0  y = 1", *rows])
    return Question("Information", text, (entropy, divergence, mutual))


def spam(rng: np.random.Generator) -> Question:
    ham, spam, [win_ham, notes_spam] = *whole(rng, 4, 8, 2), whole(rng, 0, 2, 2)
    win_spam, notes_ham = whole(rng, 2, 4, 2)
    X = [[n < win_ham, n < notes_ham] for n in range(ham)]
    X += [[n < win_spam, n < notes_spam] for n in range(spam)]
    prior, phi = pr.fit_naive_bayes(X, [0] * ham + [1] * spam, alpha=1)
    smoothed = Part(
        'p("win" is present | spam)',
        phi[1, 0],
        "(N_kd + 1) / (N_k + 2)",
        f"({win_spam} + 1) / ({spam} + 2)",
        {
            "You did not smooth.": win_spam / spam,
            "You divided by all the emails, not by the spam.": (win_spam + 1) / (ham + spam + 2),
        },
    )
    joint_spam, joint_ham = (
        f"{N + 1}/{ham + spam + 2} * {win + 1}/{N + 2} * (1 - {notes + 1}/{N + 2})"
        for N, win, notes in [(spam, win_spam, notes_spam), (ham, win_ham, notes_ham)]
    )
    posterior = Part(
        'p(spam) for an email with "win" and without "notes"',
        np.exp(pr.nb_log_posterior([[1, 0]], prior, phi))[0, 1],
        "p(spam, x) / (p(spam, x) + p(not spam, x))",
        f"{joint_spam} / ({joint_spam} + {joint_ham})",
        {
            "You ignored the absent word.": pr.bayes_posterior(prior, phi[:, 0])[1],
            "You left out the prior.": np.exp(pr.nb_log_posterior([[1, 0]], [0.5, 0.5], phi))[0, 1],
        },
        (f"1 / (1 + {joint_ham} / (a * {prior[1] * (1 - phi[1, 1])}))",),
    )
    text = (
        f'Of {spam} spams, {win_spam} hold "win" and {notes_spam} hold "notes".\n'
        f'Of {ham} other emails, {win_ham} hold "win" and {notes_ham} hold "notes".\n'
        "Use naive Bayes on these two words, with Laplace smoothing for the words and the classes."
    )
    return Question("Naive Bayes", text, (smoothed, posterior))
