"""What the walkthrough says of the towers that it builds by hand holds for other seeds too."""

import json

import pytest
from nbformat.v4 import new_code_cell, new_notebook

from scripts import build_notebooks as builder

OTHER_SEEDS = """
import json

def validation_error(x, seed):
    return float(errors(train_towers(x, seed), x)["validation RMSE"])

runs = [[validation_error(x, seed) for x in (clean_inputs, train_inputs)] for seed in (3, 4)]
print(json.dumps([float(first_scores["the user's own average"]["validation RMSE"]), runs]))
"""


@pytest.mark.slow
def test_the_towers_beat_their_baseline_and_gain_from_mending_the_leak():
    notebook = builder.read(builder.SOURCES / "07_content_based.py")
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    [last] = [k for k, cell in enumerate(code) if "clean_inputs = " in cell.source]
    teaching = [cell for cell in code[: last + 1] if not cell.source.startswith(builder.PICTURE)]
    trial = new_code_cell(OTHER_SEEDS)
    builder.execute(new_notebook(cells=[*teaching, trial], metadata=notebook.metadata))

    baseline, runs = json.loads(trial.outputs[-1].text)
    assert len(runs) == 2
    for mended, leaky in runs:
        assert mended + 0.02 < leaky < baseline - 0.02
