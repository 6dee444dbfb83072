"""Weka's ARFF format, and its KEEL dialect."""

import re

from ....errors import InputError
from ..column_names import rank_label_name
from .delimited import TextSource
from .delimiters import SAMPLE_LINE_COUNT, Row, create_reader
from .layout import Layout, pad_cells
from .source import check_cell_count

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"\s*@attribute\s+({_QUOTED}|[^\s{{]+)\s*(.*)", re.IGNORECASE)
_TOKEN = re.compile(rf"{_QUOTED}|%.*|[,{{}}]|[^\s,{{}}%]+")


def is_arff(text: str) -> bool:
    """Test whether the first line of `text` that is not a comment is an ARFF declaration."""
    return re.match(r"(\s*+[%#].*+)*+\s*@(relation|attribute)\s", text, re.IGNORECASE) is not None


def _unquote(token: str) -> str:
    is_quoted = len(token) > 1 and token[0] in "'\"" and token[-1] == token[0]
    return re.sub(r"\\(['\"\\%])", r"\1", token[1:-1]) if is_quoted else token


def _split_values(line: str) -> list[list[str]]:
    """Return the tokens of each comma-separated value of `line`, without a comment or an instance weight."""
    values: list[list[str]] = [[]]
    for token in _TOKEN.findall(line.strip().removeprefix("{")):
        if token[0] in "%{}":
            break
        if token == ",":
            values.append([])
        else:
            values[-1].append(_unquote(token))
    return values


def _convert_to_csv(line: str, line_number: int, defaults: list[str]) -> str:
    """Return the data `line` as CSV. `defaults` are the values that a sparse row omits."""
    if line.count(",") >= len(defaults) - 1 > 0 and not re.search("['\"%{]", line):
        return line
    values = _split_values(line)
    if line.lstrip().startswith("{"):
        cells = defaults.copy()
        for index, *tokens in filter(None, values):
            if not re.fullmatch("[0-9]{1,9}", index) or int(index) >= len(cells):
                raise InputError(
                    f"Line {line_number} has a sparse index that is not from 0 to {len(cells) - 1}. "
                    "Correct it."
                )
            cells[int(index)] = " ".join(tokens)
    else:
        cells = [token for tokens in values for token in tokens or [""]]  # Weka also splits at spaces
        if len(values) > 1 and len(cells) != len(defaults):
            cells = [" ".join(tokens) for tokens in values]
    return ",".join('"' + cell.replace('"', '""') + '"' for cell in cells)


def _find_label(header: str, names: list[str], types: list[str]) -> int | None:
    """Return KEEL's output attribute, or else a nominal last attribute unless another is named as a label."""
    output = re.search(r"^[ \t]*@outputs?\s+(.*\S)", header, re.IGNORECASE | re.MULTILINE)
    if output and _unquote(output[1]) in names:
        return names.index(_unquote(output[1]))
    is_named_elsewhere = any(rank_label_name(name) == 3 for name in names[:-1])
    return len(names) - 1 if types[-1].startswith("{") and not is_named_elsewhere else None


def _find_unused_columns(header: str, names: list[str]) -> frozenset[int]:
    """Return the indices of the attributes that KEEL's list of inputs omits, if it has a valid one."""
    match = re.search(r"^[ \t]*@inputs?\s+(.*\S)", header, re.IGNORECASE | re.MULTILINE)
    inputs = {token for tokens in _split_values(match[1]) for token in tokens} if match else set()
    if not inputs or not inputs <= set(names):
        return frozenset()
    return frozenset(index for index, name in enumerate(names) if name not in inputs)


def read_arff(text: str, name: str) -> TextSource:
    """Return the source of the normalised ARFF `text`, with the declared names and label."""
    marker = re.search(r"^[ \t]*@data\b.*\n", text, re.IGNORECASE | re.MULTILINE)
    header = text[: marker.end()] if marker else ""
    attributes = [match for line in header.split("\n") if (match := _ATTRIBUTE.match(line))]
    if not attributes:
        raise InputError(f"{name} has no ARFF data. It needs @attribute lines, then @data, then the rows.")
    names, types = [_unquote(match[1]) for match in attributes], [match[2] for match in attributes]
    if any(declaration.lower().startswith("relational") for declaration in types):
        raise InputError(f"{name} has a relational attribute. Convert it to one row for each sample.")
    check_cell_count(text.count("\n") * len(names), name)
    nominal_values = {
        index: [" ".join(tokens) for tokens in _split_values(declaration)]
        for index, declaration in enumerate(types)
        if declaration.startswith("{")
    }
    defaults = [nominal_values.get(index, ["0"])[0] for index in range(len(names))]
    value_labels = {
        index: {value: value for value in values if value != "?"} for index, values in nominal_values.items()
    }
    first_line = header.count("\n") + 1
    lines = [
        _convert_to_csv(line, number, defaults)
        for number, line in enumerate(text[len(header) :].split("\n"), first_line)
    ]
    sample = []
    for number, line in enumerate(lines, first_line):
        if line.strip(' \t,"'):
            cells = [cell.strip() for cell in next(create_reader([line[:100_000]], ","))]
            sample.append(Row(number, pad_cells(cells, len(names))))
            if len(sample) == SAMPLE_LINE_COUNT:
                break
    if not sample:
        raise InputError(f"{name} is empty. It needs a row for each sample after @data.")
    return TextSource(
        name=name,
        delimiter=",",
        decimal="point",
        declared_layout=Layout(
            tuple(names),
            tuple(sample),
            _find_label(header, names, types),
            value_labels,
            _find_unused_columns(header, names),
        ),
        text=header + "\n".join(lines),
        sample_rows=sample,
    )
