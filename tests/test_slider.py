import base64

import IPython.display
import ipywidgets
import pytest

from tfml.plots import slider

CELLS = """
import matplotlib.pyplot as plt
from tfml.plots import slider

x, drawn = 1, []

def height(step):
    return x + step

def draw(step):
    drawn.append(height(step))
    return plt.figure(figsize=(1, 1))

slider(draw, step=([10, 20], 10))
x = 1000
"""


def test_a_slider_has_a_still_and_redraws_with_the_variables_of_its_own_cell(monkeypatch):
    shown, controls, names = [], [], {}
    monkeypatch.setattr(IPython.display, "display", lambda bundle, raw: shown.append(bundle))
    monkeypatch.setattr(ipywidgets.Widget, "_widget_construction_callback", controls.append)
    exec(CELLS, names)
    [control] = [each for each in controls if isinstance(each, ipywidgets.SelectionSlider)]
    control.value = 20
    assert names["drawn"] == [11, 21]
    assert base64.b64decode(shown[0]["image/png"]).startswith(b"\x89PNG")


def test_a_start_that_is_not_a_choice_is_named():
    with pytest.raises(ValueError, match=r"slider gamma starts at 0\.4"):
        slider(print, gamma=([0.3, 0.5], 0.4))
