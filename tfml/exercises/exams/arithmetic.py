"""Reading a number as people write it, such as "28%", "3/10", "log(4)" or "1/√2"."""

import math
import re
import unicodedata
from collections.abc import Callable, Mapping
from typing import Any

# With floats only, this bounds the work, and the depth of the brackets.
MAX_LENGTH = 150

_FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log": math.log,
    "log2": math.log2,
    "log10": math.log10,
    "abs": abs,
}
_SPELLINGS = {
    r"^(?:=|≈|~)|\b(?:np|numpy|math)\.": "",
    r"\*\*": "^",
    "[×·⋅]|(?<=[\\d) ])x(?=[\\d( ])": "*",
    "[÷\u2044\u2215]": "/",
    "[\u2212\u2013]": "-",
    r"[\[{]": "(",
    r"[\]}]": ")",
    "√": " sqrt ",
    "π": " pi ",
    "log_": "log",
    "per ?cent": "%",
    r"^ *([-+]?)(\d+) +(\d+/\d+)$": r"\1(\2+\3)",  # A mixed number, such as 1 1/2.
}
_TOKEN = re.compile(r"(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|log(?:2|10)(?= *[\d(])(?!\d)|[a-z]+|\S")
_COMMA = "Use a point for decimals, as in 0.28, and no commas."


def as_number(written: Any, names: Mapping[str, float] | None = None) -> float:
    """The value of a number or of a text. If it has none, a ValueError says why."""
    if isinstance(written, tuple):  # What Python makes of (0,28).
        raise ValueError(_COMMA)
    try:
        value = _Reader(written, names).whole() if isinstance(written, str) else float(written)
    except ZeroDivisionError:
        raise ValueError("It divides by zero.") from None
    except OverflowError:
        raise ValueError("It is too large.") from None
    except TypeError:
        raise ValueError(f"It is a {type(written).__name__}.") from None
    if not math.isfinite(value):
        raise ValueError("It is not finite.")
    return value


def _tokens(text: str) -> list[str]:
    if len(text) > MAX_LENGTH:
        raise ValueError(f"It is longer than {MAX_LENGTH} characters.")
    # NFKC alone would turn 3² into 32, 1½ into 11/2, and log₂8 into log28.
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", r"^(\g<0>)", text)
    text = re.sub(r"(\d*) ?([¼-¾⅐-⅞])", r"(0\1+\2)", text)
    text = re.sub("[₀-₉]+", r"\g<0> ", text)
    text = unicodedata.normalize("NFKC", text).lower().strip()
    if "," in text:
        raise ValueError(_COMMA)
    for pattern, plain in _SPELLINGS.items():
        text = re.sub(pattern, plain, text)
    return _TOKEN.findall(text)


class _Reader:
    """One method for each level of precedence, from the loosest to the tightest."""

    def __init__(self, text: str, names: Mapping[str, float] | None) -> None:
        self.tokens = _tokens(text)
        self.names = {"pi": math.pi, "e": math.e, **(names or {})}

    def whole(self) -> float:
        value = self.sum()
        if self.tokens:
            raise ValueError(f"{self.tokens[0]!r} is out of place.")
        return value

    def sum(self) -> float:
        value = self.product()
        while sign := self.take("+", "-"):
            value += self.product() if sign == "+" else -self.product()
        return value

    def product(self) -> float:
        value = self.signed()
        while operator := self.take("*", "/"):
            if operator == "*":
                value *= self.signed()
            else:
                value /= self.signed(alone=True)
        return value

    def signed(self, *, alone: bool = False) -> float:
        """Factors side by side, as in -2√2. After / or a bare function, two would be ambiguous."""
        value = self.power()
        while self.tokens and (self.tokens[0] == "(" or self.tokens[0].isalpha()):
            factor = self.power()
            if alone:
                raise ValueError("It can be read in two ways, so add brackets.")
            value *= factor
        return value

    def power(self) -> float:
        if sign := self.take("+", "-"):
            return self.power() if sign == "+" else -self.power()
        value = self.atom()
        if self.take("^"):
            value = _real(math.pow, value, self.power())
        return value / 100 if self.take("%") else value

    def atom(self) -> float:
        if not self.tokens:
            raise ValueError("It ends where a number should come.")
        token = self.tokens.pop(0)
        if token == "(":
            value = self.sum()
            if not self.take(")"):
                raise ValueError("A closing bracket is missing.")
            return value
        if token in _FUNCTIONS:
            bracketed = self.tokens[:1] == ["("]
            return _real(_FUNCTIONS[token], self.atom() if bracketed else self.signed(alone=True))
        if token in self.names:
            return self.names[token]
        if re.match(r"\.?\d", token):
            return float(token)
        raise ValueError(f"{token!r} is not a number, or one of {', '.join(_FUNCTIONS)}, pi and e.")

    def take(self, *wanted: str) -> str | None:
        return self.tokens.pop(0) if self.tokens and self.tokens[0] in wanted else None


def _real(function: Callable[..., float], *arguments: float) -> float:
    try:
        return function(*arguments)
    except ValueError:
        raise ValueError("A root, power or logarithm in it has no real value.") from None
