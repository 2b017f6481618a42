import numpy as np

from tfml.backend import keras


def epsilon_greedy(q_values, epsilon, rng):
    n, best = len(q_values), np.argmax(q_values)
    chances = np.full(n, epsilon / n)
    chances[best] += 1 - epsilon
    return rng.choice(n, p=chances)


def build_q_network(state_size, num_actions):
    a = states = keras.Input((state_size,))
    for _ in range(2):
        a = keras.layers.Dense(64, keras.activations.relu)(a)
    return keras.Model(states, keras.layers.Dense(num_actions, "linear")(a))


def store_transition(buffer, s, a, r, s2, terminated, truncated):
    if len(buffer) == buffer.maxlen:
        buffer.popleft()
    buffer.append([list(s), a, r, list(s2), float(terminated)])


WRONG = {
    "epsilon_greedy": [
        ("reversed", {"    chances = ": "    epsilon = 1 - epsilon\n    chances = "}),
        ("value for action", {"choice(n,": "choice(q_values,"}),
        ("best action never explored", {"epsilon / n": "epsilon / (n - 1)", "+= 1": "= 1"}),
        (None, {"    chances = ": "    epsilon /= 2\n    chances = "}),
    ],
    "build_q_network": [
        ("softmax output", {'"linear"': '"softmax"'}),
        ("relu output", {'"linear"': '"relu"'}),
        ("one output", {"Dense(num_actions": "Dense(1"}),
        ("target is an alias", {"def build": "import functools\n@functools.cache\ndef build"}),
        (None, {"range(2)": "range(3)"}),
    ],
    "store_transition": [
        ("time-out as ending", {"float(terminated)": "terminated | truncated"}),
        ("newest dropped", {"buffer.popleft()": "return"}),
        ("state aliased", {"list(s2)": "s2"}),
        (None, {"a, r, list": "r, a, list"}),
    ],
}
START = "start = keras.initializers.GlorotUniform({})"
BOUNDS = "2", "31", "2 * 31", "1 ** 31", "3 ** 31", "2 ** 30", "2 ** 32"
OTHER_FIRST_WEIGHTS = [
    "return keras.layers.Dense(units, activation)",
    START.format(""),
    START.format("seed=int(2 ** 31)"),
    *(START.format(f"seed=int(rng.integers({bound}))") for bound in BOUNDS),
]
SURVIVORS = {
    "build_q_network": dict.fromkeys(OTHER_FIRST_WEIGHTS, "the exercise asks for no seed"),
    "store_transition": {"done = terminated": "it is True or False already"},
    "epsilon_greedy": {
        "if rng.random() <= epsilon:": "equality has a chance of 2^-53",
        "return np.argmax(q_values)": "a NumPy integer",
        "return rng.integers(len(q_values))": "a NumPy integer",
    },
}
