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


def optimizer_step(cost, variables, optimizer):
    with tf.GradientTape() as tape:
        J = cost()
    optimizer.apply(tape.gradient(J, variables), variables)
    return float(J)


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
APPLY = "optimizer.apply_gradients(zip(grads, variables{}))"
DENSE = [
    "g",
    "tf.convert_to_tensor(g)",
    "tf.convert_to_tensor(g) if g else g",
    "g if isinstance(g, tf.IndexedSlices) else g",
]
SURVIVORS = {
    "gradient_step": {"return alpha": "the sheet asks for no result"},
    "optimizer_step": {APPLY.format(end): "the lengths are equal" for end in ("", ", strict=False")}
    | {f"grads = [{each} for g in grads]": "the sheet's gradients are dense" for each in DENSE},
}
