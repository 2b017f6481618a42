import numpy as np

from tfml.backend import tf


def gradient_step(w, x, y, alpha):
    with tf.GradientTape() as tape:
        cost = tf.square(y - x * w)
    [slope] = tape.gradient(cost, [w])
    w.assign(w - slope * alpha)
    return w


def minibatches(m, batch_size, rng):
    rows = np.arange(m).tolist()
    rng.shuffle(rows)
    while rows:
        yield rows[:batch_size]
        rows = rows[batch_size:]


WRONG = {
    "gradient_step": [
        ("ascent", {"w - slope": "w + slope"}),
        (
            "cost outside the tape",
            {"cost = tf.square(y - x * w)": "f = x * w\n    cost = (y - f) ** 2"},
        ),
        ("Variable rebound", {"w.assign(": "w = ("}),
        (None, {"w.assign(": "w.assign_add("}),
    ],
    "minibatches": [
        ("no shuffle", {"rng.shuffle(rows)": "pass"}),
        ("tail lost", {"while rows": "while len(rows) >= batch_size"}),
        ("repeats", {"yield rows[:batch_size]": "yield rng.choice(m, min(batch_size, m), False)"}),
    ],
}
