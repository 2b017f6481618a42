from tfml.backend import keras, tf


def compute_loss(experiences, gamma, q_network, target_q_network):
    """This calls the networks in the other order, which the course's own test refuses."""
    s, a, r, s2, done = experiences
    pairs = tf.stack([tf.range(len(a)), tf.cast(a, tf.int32)], axis=1)
    guess = tf.gather_nd(q_network(s), pairs)
    target = tf.where(done == 1, r, r + gamma * tf.reduce_max(target_q_network(s2), axis=-1))
    return keras.losses.MeanSquaredError()(target, guess)


def soft_update(q_network, target_q_network, tau):
    pairs = zip(q_network.get_weights(), target_q_network.get_weights(), strict=True)
    target_q_network.set_weights([old + tau * (new - old) for new, old in pairs])


WRONG = {
    "compute_loss": [
        ("done ignored", {"done == 1": "False"}),
        ("done inverted", {"done == 1": "done == 0"}),
        ("one network for both", {"target_q_network(s2)": "q_network(s2)"}),
        ("one network for both", {"(q_network(s)": "(target_q_network(s)"}),
        ("s and s' mixed", {"s, a, r, s2,": "s2, a, r, s,"}),
        (
            "(B, 1) against (B,)",
            {"(target, guess)": "(0 * guess[:, None] + target, guess[:, None])"},
        ),
        (None, {"MeanSquaredError": "MeanAbsoluteError"}),
    ],
    "soft_update": [
        ("tau swapped", {"old + tau * (new - old)": "new + tau * (old - new)"}),
        ("wrong direction", {"target_q_network.set": "q_network.set"}),
        ("hard copy", {"tau * (": "("}),
        ("nothing assigned", {"target_q_network.set_weights": "list"}),
        (None, {"(new - old)": "new"}),
    ],
}
LOOP = "for new, target in zip(q_network.weights, target_q_network.weights{}):"
SURVIVORS = {
    "compute_loss": {"y = rewards + gamma * (1 - done) * best_next": "y does not use q_network"},
    "soft_update": {LOOP.format(end): "the lengths are equal" for end in ("", ", strict=False")},
}
