"""The network that gives Q(s, a) for every action at once."""

from collections.abc import Callable

from tfml import rl
from tfml.exercises import Mistake
from tfml.exercises.bank.networks import architecture
from tfml.exercises.declaration import Exercise


def layers(function: Callable, state_size: int, num_actions: int) -> dict:
    # A network with no Input adopts the width that it is first given, so give it a wrong one.
    found = architecture(lambda: function(state_size, num_actions), n_inputs=1)
    return found | {"inputs": "not set" if found["inputs"] == 1 else str(found["inputs"])}


exercise = Exercise(
    rl.build_q_network,
    inputs=lambda draw: (draw.count(least=4) + draw.size, draw.count(least=2)),
    optional=["hidden"],
    observe=layers,
    trials=2,
    hints=[
        "keras.Sequential takes a list. Start it with keras.Input(shape=(state_size,)).",
        'Two hidden layers follow, each keras.layers.Dense(64, activation="relu").',
        "The last layer has one unit for each action, and no activation.",
    ],
    mistakes=[
        Mistake(
            "softmax output",
            "Your last layer has a softmax; Q-values are returns, not chances, so leave it linear.",
            {'"linear"': '"softmax"'},
        ),
        Mistake(
            "relu output",
            "Your last layer has a ReLU, but a return can be negative; leave it linear.",
            {'"linear"': '"relu"'},
        ),
        Mistake(
            "one output",
            "Your network has one output; the improved one has an output for each action.",
            {"dense(num_actions": "dense(1"},
        ),
        Mistake(
            "target is an alias",
            "Two calls give the same layers, so the target network would be the Q-network itself; "
            "build the layers inside the function.",
            {"def build": "import functools\n@functools.cache\ndef build"},
            recognise=lambda got, *_: not got["each call builds new layers"],
        ),
        Mistake(
            "no input",
            "Your network has no Input, so it has no weights yet to copy to the target network.",
            {"keras.Input(shape=(state_size,))": ""},
        ),
        Mistake(
            "shape is not a tuple",
            "state_size is a number here, and Keras wants a tuple: Input(shape=(state_size,)).",
            {"(state_size,)": "state_size"},
            error=r"Cannot convert '\d+' to a shape",
        ),
    ],
)
