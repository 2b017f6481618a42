import heapq

from tfml.backend import keras


def build_tower(num_outputs=32):
    tower = keras.Sequential()
    for units in 256, 128:
        tower.add(keras.layers.Dense(units))
        tower.add(keras.layers.ReLU())
    tower.add(keras.layers.Dense(units=num_outputs, activation="linear"))
    return tower


def sq_dist(a, b):
    return a @ a - 2 * a @ b + b @ b


def most_similar(V, i, k):
    others = [j for j in range(len(V)) if j != i]
    return heapq.nsmallest(k, others, key=lambda j: sq_dist(V[i], V[j]))


WRONG = {
    "build_tower": [
        ("relu output", {'"linear"': '"relu"'}),
        ("wrong widths", {"256, 128": "128, 256"}),
        (
            "one tower shared",
            {
                "def build": "made = {}\ndef build",
                "return tower": "return made.setdefault(0, tower)",
            },
        ),
        (None, {'"linear"': '"tanh"'}),
    ],
    "sq_dist": [
        ("root taken", {"return a": "return (a", "b @ b": "b @ b) ** 0.5"}),
        ("square of sum", {"a @ a - 2 * a @ b + b @ b": "(sum(a) - sum(b)) ** 2"}),
        ("mean", {"return a": "return (a", "b @ b": "b @ b) / len(a)"}),
        (None, {"- 2 *": "-"}),
    ],
    "most_similar": [
        ("returns itself", {" if j != i": ""}),
        ("farthest first", {"nsmallest": "nlargest"}),
        (
            "distances for indices",
            {"others, key=lambda j: sq_dist(V[i], V[j])": "(sq_dist(V[i], V[j]) for j in others)"},
        ),
    ],
}
SEEDS = ["2 ** 31"] + [
    f"rng.integers({high})"
    for high in (2, 31, "2 * 31", "3 ** 31", "1 ** 31", "2 ** 32", "2 ** 30")
]
SURVIVORS = {
    "build_tower": {
        "tower = keras.Sequential()": "the name is an option that learners do not see",
        "tower.add(keras.layers.Dense(num_outputs))": "the first weights need no seed",
        "tower.add(keras.layers.Dense(units, activation='relu'))": "the first weights need no seed",
    }
    | {f"return keras.initializers.GlorotUniform(int({s}))": "any seed will do" for s in SEEDS},
    "most_similar": {"nearest = top_k(-distances, k + 2)": "the extra one is cut off"},
}
