"""The LASSO's step for one weight."""

from tfml import regression
from tfml.exercises import Draw, Mistake
from tfml.exercises.declaration import Exercise


def inputs(draw: Draw) -> tuple:
    return draw.numbers(draw.count()), float(draw.numbers(low=0.5, high=3)) * draw.scale


exercise = Exercise(
    regression.soft_threshold,
    inputs=inputs,
    hints=[
        "Shrink the size of each z by t, but not past 0. Then give it back its sign.",
        "np.maximum compares entry by entry; np.max would return one number.",
    ],
    mistakes=[
        Mistake(
            "hard threshold",
            "You left the large values as they were; they also move towards 0 by t.",
            {"np.sign(z) * np.maximum(np.abs(z) - t, 0)": "z * (np.abs(z) > t)"},
        ),
        Mistake(
            "sign lost",
            "Your negative values lost their sign; multiply by np.sign(z).",
            [{"np.sign(z) * ": ""}, {"np.sign(z) * ": "", "np.abs(z)": "z"}],
        ),
        Mistake(
            "past zero",
            "Your small values crossed 0; they stop there.",
            {"np.maximum(np.abs(z) - t, 0)": "(np.abs(z) - t)"},
        ),
    ],
)
