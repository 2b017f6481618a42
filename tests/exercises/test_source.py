"""What a walkthrough shows of a lecture function."""

from tfml._base.checked import checked, matrix
from tfml.exercises import show_source


class Line:
    """y = 2x.

    More words.
    """

    @staticmethod
    @checked(
        X=matrix,
    )
    def at(X):
        """Twice X.

        Returns
        -------
        y : array
        """
        return 2 * X  # A comment stays.


def test_the_formula_and_the_body_are_shown_without_the_checks():
    method = '@staticmethod\ndef at(X):\n    """Twice X."""\n    return 2 * X  # A comment stays.'
    indented = "\n".join(f"    {line}" for line in method.splitlines())
    assert repr(show_source(Line.at)) == method
    assert (
        show_source(Line, Line.at) == f'class Line:\n    """y = 2x."""\n\n{indented}\n\n\n{method}'
    )
