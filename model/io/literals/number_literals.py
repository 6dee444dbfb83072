"""Parsing a number or arithmetic expression, and formatting one exactly. Nothing is evaluated as Python."""

import math
import re
from collections.abc import Callable
from fractions import Fraction

from ...errors import InputError
from ...formatting import quote_text
from ...limits import MAX_MAGNITUDE

MAX_NUMBER_LENGTH = 200
SPELLINGS = str.maketrans(
    {"−": "-", "–": "-", "×": "*", "·": "*", "÷": "/", "²": "^2", "³": "^3", "π": "pi"}
    | {"½": "(1/2)", "⅓": "(1/3)", "⅔": "(2/3)", "¼": "(1/4)", "¾": "(3/4)"}
)
TOKEN = re.compile(r"(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:e[-+]?[0-9]+)?|[a-z]+|\S")
DECIMAL_COMMA = re.compile(r"[-+]?[0-9]*,[0-9]*(?:e[-+]?[0-9]+| ?%)?")
SEPARATOR = re.compile(r",|[0-9.)]\s+[-+]?[0-9.]")
FUNCTIONS: dict[str, Callable[[float], float]] = {
    "sqrt": math.sqrt,
    "√": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
}
CONSTANTS = {"pi": math.pi, "e": math.e}


def _normalise_spelling(text: str) -> str:
    return text.strip().lower().translate(SPELLINGS).replace("**", "^")


def _has_separators(normalised: str) -> bool:
    return not DECIMAL_COMMA.fullmatch(normalised) and SEPARATOR.search(normalised) is not None


def is_value_list(text: str) -> bool:
    """Test whether commas or spaces separate values: `(3,6)` and `3 -2` are pairs, never 3.6 and 1."""
    return _has_separators(_normalise_spelling(text))


def parse_number(text: str) -> float:
    """Evaluate `text`, such as "1/3", "0,5", "12%" or "sqrt(2)"."""
    quoted = quote_text(text.strip())
    if len(text) > MAX_NUMBER_LENGTH:
        raise InputError(f"{quoted} is longer than {MAX_NUMBER_LENGTH} characters. Type one number.")
    normalised = _normalise_spelling(text)
    tokens = TOKEN.findall(normalised)
    for token in tokens:
        if re.fullmatch(r"[1-9][0-9]{0,2},[0-9]{3}", token):
            integer_part, fraction_part = token.split(",")
            raise InputError(
                f"{quote_text(token)} is ambiguous. Type {integer_part}{fraction_part} or "
                f"{integer_part}.{fraction_part}."
            )
    if _has_separators(normalised):
        raise InputError(f"{quoted} is not a number but several. Type one, with a point for its decimals.")
    try:
        value = _Parser(tokens).parse_expression()
    except ZeroDivisionError:
        raise InputError(f"{quoted} divides by zero. Change the divisor.") from None
    except OverflowError:
        value = math.inf
    except ValueError, RecursionError:
        raise InputError(f"{quoted} is not a number. Type one like 0.5, -2, 1/3, 1e-3 or sqrt(2).") from None
    if not abs(value) <= MAX_MAGNITUDE:
        raise InputError(f"{quoted} is too large. Stay within ±{MAX_MAGNITUDE:g}.")
    return value + 0.0


class _Parser:
    """Recursive descent with the usual precedence. It raises ValueError at anything unexpected."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = ["", *reversed(tokens)]

    def consume(self, *expected: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in expected else ""

    def parse_expression(self) -> float:
        value = self.parse_sum()
        if self.tokens != [""]:
            raise ValueError
        return value

    def parse_sum(self) -> float:
        value = self.parse_product()
        while sign := self.consume("+", "-"):
            value += self.parse_product() if sign == "+" else -self.parse_product()
        return value

    def parse_product(self) -> float:
        value = self.parse_signed()
        while operator := self.consume("*", "/"):
            value = value * self.parse_signed() if operator == "*" else value / self.parse_signed()
        return value

    def parse_signed(self) -> float:
        if sign := self.consume("+", "-"):
            return self.parse_signed() if sign == "+" else -self.parse_signed()
        value = self.parse_atom()
        if self.consume("%"):
            return value / 100
        return math.pow(value, self.parse_signed()) if self.consume("^") else value

    def parse_atom(self) -> float:
        if name := self.consume(*FUNCTIONS):
            return FUNCTIONS[name](self.parse_atom())
        if name := self.consume(*CONSTANTS):
            return CONSTANTS[name]
        if self.consume("("):
            value = self.parse_sum()
            if not self.consume(")"):
                raise ValueError
            return value
        if not re.match(r"[0-9.,]", self.tokens[-1]):
            raise ValueError
        return float(self.tokens.pop().replace(",", "."))


def format_exact(value: float) -> str:
    """Return the shortest text that `parse_number` reads back as exactly `value`."""
    text = repr(float(value) + 0.0).removesuffix(".0")
    if len(text) > 12 and abs(value) < 100:
        fraction = Fraction(value).limit_denominator(100)
        if fraction.numerator / fraction.denominator == value:
            return str(fraction)
    return text


def format_simplified(value: float) -> str:
    """As `format_exact`, but a `value` within rounding error of a simple fraction becomes that fraction."""
    text = repr(float(value) + 0.0).removesuffix(".0")
    if len(text) > 12 and abs(value) < 100:
        nearest = float(Fraction(value).limit_denominator(100))
        if abs(nearest - value) <= 1e-14 * abs(value):
            return format_exact(nearest)
    return text
