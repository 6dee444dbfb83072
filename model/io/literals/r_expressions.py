"""The R expressions that build a vector or a matrix. They are parsed here; no code is run."""

import re
from collections.abc import Callable

import numpy as np

from ...arrays import Floats
from ...errors import InputError
from ...formatting import quote_text
from ...limits import MAX_MAGNITUDE, check_limit
from .r_functions import FUNCTIONS, MAX_ELEMENTS, call_function, parse_count

MAX_COMPUTED_ELEMENTS = 10 * MAX_ELEMENTS
"""The total size of all intermediate values, which bounds the time."""
MAX_TOKENS = 250_000
R_CALL = re.compile(rf"(?<![\w.\\])(?:{'|'.join(FUNCTIONS)})\s?\(|<-")
_R_ONLY = re.compile(r"""(?<![\w.])(?:[rc]bind\(|rep\(|matrix\(\s*+[^\[('"])""")
_ASSIGNMENT = re.compile(r"\A\s*+[\w.]{1,100}+\s*+(?:<-|=)")
_TOKEN = re.compile(r"(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?[0-9]+)?L?|[A-Za-z][\w.]*+(?:\s*+=)?|\S")
_CONSTANTS = frozendict(pi=np.pi, TRUE=1.0, T=1.0, FALSE=0.0, F=0.0, NA=np.nan)
_SCALAR_FUNCTIONS: frozendict[str, np.ufunc] = frozendict(sqrt=np.sqrt, exp=np.exp, log=np.log)
_OPERATORS: frozendict[str, np.ufunc] = frozendict(
    {"+": np.add, "-": np.subtract, "*": np.multiply, "/": np.divide, "^": np.power}
)


class _UnexpectedTokenError(Exception):
    """The text is outside the grammar of `_Parser`, at the token in `args[0]`."""


class _Parser:
    """Recursive descent with R's precedence. A value has 1 dimension (vector) or 2 (matrix)."""

    def __init__(self, tokens: list[str], order: int | None) -> None:
        self.tokens, self.order = ["", *reversed(tokens)], order
        self.element_count, self.has_missing = 0, "NA" in tokens

    def consume(self, *expected: str) -> str:
        return self.tokens.pop() if self.tokens[-1] in expected else ""

    def require(self, expected: str) -> None:
        if self.tokens[-1] != expected:
            raise _UnexpectedTokenError(self.tokens[-1])
        self.tokens.pop()

    def count_elements(self, value: Floats) -> Floats:
        self.element_count += value.size
        check_limit(self.element_count, MAX_COMPUTED_ELEMENTS, "computed numbers", "Paste a smaller matrix.")
        return value

    def apply_operator(self, operator: str, left: Floats, right: Floats) -> Floats:
        if left.shape != right.shape and (1,) not in (left.shape, right.shape):
            raise InputError(
                f"The operands of {operator} have the shapes {left.shape} and {right.shape}. Make them equal."
            )
        return self.count_elements(_OPERATORS[operator](left, right))

    def parse_chain(self, parse_operand: Callable[[], Floats], *operators: str) -> Floats:
        value = parse_operand()
        while operator := self.consume(*operators):
            value = self.apply_operator(operator, value, parse_operand())
        return value

    def parse_sum(self) -> Floats:
        return self.parse_chain(lambda: self.parse_chain(self.parse_range, "*", "/"), "+", "-")

    def parse_range(self) -> Floats:
        start = self.parse_signed()
        if not self.consume(":"):
            return start
        distance = self.apply_operator("-", self.parse_signed(), start)
        count = parse_count(np.floor(np.abs(distance) + 1e-10) + 1, "The length of a range")  # R's tolerance
        return self.count_elements(start.item() + np.sign(distance.item()) * np.arange(count))

    def parse_signed(self) -> Floats:
        if sign := self.consume("+", "-"):
            return self.apply_operator(sign, np.zeros(1), self.parse_signed())
        value = self.parse_atom()
        return self.apply_operator("^", value, self.parse_signed()) if self.consume("^") else value

    def parse_atom(self) -> Floats:
        if re.match(r"\.?[0-9]", self.tokens[-1]):
            return np.array([float(self.tokens.pop().removesuffix("L"))])
        if name := self.consume(*_CONSTANTS):
            return np.array([_CONSTANTS[name]])
        if name := self.consume(*FUNCTIONS):
            return self.count_elements(call_function(name, self.parse_arguments(), self.order))
        name = self.consume(*_SCALAR_FUNCTIONS)
        self.require("(")
        value = self.parse_sum()
        self.require(")")
        return self.count_elements(_SCALAR_FUNCTIONS[name](value)) if name else value

    def parse_arguments(self) -> list[tuple[str, Floats]]:
        """Return the name and value of each argument. A positional one has the name ""."""
        arguments: list[tuple[str, Floats]] = []
        self.require("(")
        while not arguments or self.consume(","):
            is_named = len(self.tokens[-1]) > 1 and self.tokens[-1].endswith("=")
            arguments.append((self.tokens.pop()[:-1].strip() if is_named else "", self.parse_sum()))
        self.require(")")
        return arguments


def _strip_console_text(text: str) -> str:
    """Return `text` without prompts, comments and an assignment."""
    if text.startswith(">"):
        text = re.sub(r"(?m)^[>+]", "", text)
    return _ASSIGNMENT.sub("", re.sub("#.*", "", text)).strip().rstrip(";").replace("−", "-")


def parse_r_expression(text: str, order: int | None, allows_missing: bool) -> Floats | None:
    """Return the value of `text` as a 2-D array, in which a vector is one row; or None if it is not R.

    `order` is the row count of the table that receives it. With `allows_missing`, NA becomes NaN.
    """
    if not R_CALL.search(text):
        return None
    tokens = _TOKEN.findall(_strip_console_text(text))
    check_limit(
        len(tokens), MAX_TOKENS, "numbers and symbols of R code", "Open the numbers as a table instead."
    )
    parser = _Parser(tokens, order)
    try:
        with np.errstate(all="ignore"):
            values = parser.parse_sum()
        parser.require("")
    except RecursionError:
        raise InputError("The R expression is nested too deeply. Paste its numbers instead.") from None
    except _UnexpectedTokenError as error:
        if not _R_ONLY.search(text):  # other notations have c(…) and diag(…) too
            return None
        cause = f"has the unexpected {quote_text(error.args[0])}" if error.args[0] else "ends too early"
        raise InputError(
            f"The R expression {cause}. Write it with numbers only, like matrix(c(1, 0, 0, 1), nrow = 2)."
        ) from None
    if not (
        (np.abs(values) <= MAX_MAGNITUDE) | (np.isnan(values) & allows_missing & parser.has_missing)
    ).all():
        raise InputError(
            f"The R expression has a value that is NA, undefined or beyond ±{MAX_MAGNITUDE:g}. Give a number."
        )
    return np.atleast_2d(values) + 0.0
