"""Sliders that leave a still picture for readers without a kernel."""

import base64
import io
from collections.abc import Callable, Iterable
from types import FunctionType
from typing import Any

import matplotlib.pyplot as plt
from matplotlib.figure import Figure

WIDGET = "application/vnd.jupyter.widget-view+json"
STILL = "<Figure with sliders>"
STAND_IN = "tfml-stand-in"
# JupyterLab saves a widget's id and not the widget, so under a new kernel it has only an error to
# show. These rules swap an output that holds no widget for the hidden picture that follows it.
_SWAP = f"""<style>
.jp-OutputArea-child:has(+ * .{STAND_IN}) .jp-OutputArea-output:not(:has(*)) {{
  display: none;
}}
.jp-OutputArea-child:not(:has(.jp-OutputArea-output *)) + * .{STAND_IN} {{
  display: block !important;
}}
</style>"""


def slider(draw: Callable[..., Figure], **controls: tuple[Iterable[Any], Any]) -> None:
    """Show the figure that ``draw`` returns, redrawn whenever a slider moves.

    A saved notebook keeps a still picture. It needs the ``notebooks`` extra.

    Parameters
    ----------
    draw : function
        It returns a new figure. It sees the notebook's variables as they are when the cell runs.
    **controls : (choices, start)
        Each names an argument of ``draw``, and gives the slider's values and its first one.

    Examples
    --------
    >>> import matplotlib.pyplot as plt
    >>> def draw(gamma):
    ...     figure, ax = plt.subplots()
    ...     ax.plot(gamma ** np.arange(10))
    ...     return figure
    >>> slider(draw, gamma=([0.3, 0.5, 0.9], 0.5))  # In a notebook, this shows the slider.
    {...}
    {...}
    """
    import ipywidgets
    from IPython.display import display

    draw = _as_of_now(draw)
    controls = {name: (list(choices), start) for name, (choices, start) in controls.items()}
    for name, (choices, start) in controls.items():
        if start not in choices:
            raise ValueError(
                f"The slider {name} starts at {start!r}, which is not among its choices."
            )
    sliders = {
        name: ipywidgets.SelectionSlider(
            options=[(f"{c:.4g}" if isinstance(c, float) else str(c), c) for c in choices],
            value=start,
            description=name.strip("_").replace("_", " "),
            continuous_update=False,
            style={"description_width": "initial"},
        )
        for name, (choices, start) in controls.items()
    }

    def picture() -> bytes:
        with plt.ioff():
            figure = draw(**{name: control.value for name, control in sliders.items()})
        png = io.BytesIO()
        figure.savefig(png, format="png", bbox_inches="tight")
        plt.close(figure)
        return png.getvalue()

    still = picture()
    image = ipywidgets.Image(value=still, layout={"max_width": "100%", "align_self": "flex-start"})
    for control in sliders.values():
        control.observe(lambda _: setattr(image, "value", picture()), names="value")
    # One output in two forms: a live page shows the widget, and a saved one the picture.
    box = ipywidgets.VBox([*sliders.values(), image])
    view = {"version_major": 2, "version_minor": 0, "model_id": box.model_id}  # In 7 and 8 alike.
    encoded = base64.b64encode(still).decode()
    display({WIDGET: view, "text/plain": STILL, "image/png": encoded}, raw=True)
    stand_in = (
        f'{_SWAP}<div class="{STAND_IN}" style="display: none">'
        "<p>Run the notebook to use the sliders.</p>"
        f'<img src="data:image/png;base64,{encoded}" alt="The figure, with its sliders at rest">'
        "</div>"
    )
    display({"text/html": stand_in}, raw=True)


def _as_of_now(draw: Callable[..., Figure]) -> Callable[..., Figure]:
    """``draw``, and the notebook's other functions, reading the variables as they are now.

    A slider is moved after "Run all", by when later cells may have reused a name such as ``x``.
    """
    if not isinstance(draw, FunctionType):
        return draw
    live, frozen = draw.__globals__, dict(draw.__globals__)

    def rebound(old: FunctionType) -> FunctionType:
        new = FunctionType(old.__code__, frozen, old.__name__, old.__defaults__, old.__closure__)
        new.__kwdefaults__ = old.__kwdefaults__
        return new

    for name, value in live.items():
        if isinstance(value, FunctionType) and value.__globals__ is live:
            frozen[name] = rebound(value)
    return rebound(draw)
