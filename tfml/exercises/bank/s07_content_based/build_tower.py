"""One of the two networks of content-based filtering."""

from collections.abc import Callable
from functools import cache

from tfml import recommend
from tfml.exercises import Mistake
from tfml.exercises.bank.networks import architecture
from tfml.exercises.declaration import Exercise


def layers(function: Callable, *num_outputs: int) -> dict:
    found = architecture(lambda: function(*num_outputs), n_inputs=5)
    del found["inputs"]  # A tower takes its width from the first features that it sees.
    return found


exercise = Exercise(
    recommend.build_tower,
    inputs=lambda draw: (draw.count(least=2),),
    edge_cases=[()],
    optional=["hidden_layers"],
    observe=layers,
    trials=1,
    hints=[
        "keras.Sequential takes a list of layers, or has add(layer). You need three Dense layers.",
        'A hidden layer is keras.layers.Dense(256, activation="relu").',
        "The last layer has num_outputs units and no activation.",
    ],
    mistakes=[
        Mistake(
            "relu output",
            "Your last layer has a ReLU, so no dot product can be negative; leave it linear.",
            {"Dense(num_outputs,": 'Dense(num_outputs, activation="relu",'},
        ),
        Mistake(
            "wrong widths",
            "Your hidden layers have other widths than the course's, which are 256 and then 128.",
            {"256": "64"},
            recognise=lambda got, *_: got["hidden units"] != "256, 128",
        ),
        Mistake(
            "one tower shared",
            "Two calls give the same layers, so users and films would share weights; build the "
            "layers inside the function.",
            cache(recommend.build_tower),
            recognise=lambda got, *_: not got["each call builds new layers"],
        ),
        Mistake(
            "no activation",
            "Your hidden layers are linear, so together they are one linear layer; add ReLUs.",
            {' activation="relu",': ""},
        ),
        Mistake(
            "num_outputs ignored",
            "Your last layer always has 32 units; give it num_outputs.",
            {"Dense(num_outputs,": "Dense(32,"},
        ),
    ],
)
