"""Blocks as plain text."""

from ..blocks import Block, Cell, Matrix, TableBlock, get_plain_text


def format_text(blocks: list[Block]) -> str:
    """Return `blocks` with underlined headings and aligned tables."""
    lines: list[str] = []
    for block in blocks:
        if isinstance(block, TableBlock):
            lines += _format_table(block)
        elif block.tone in ("heading", "verdict"):
            title = get_plain_text(block.text)
            lines += ["", title, ("=" if block.tone == "verdict" else "-") * len(title)]
        else:
            lines.append(get_plain_text(block.text))
    return "\n".join(lines).strip("\n") + "\n"


def _format_cell(cell: Cell) -> list[str]:
    if not isinstance(cell, Matrix):
        return [get_plain_text(cell)]
    widths = [max(map(len, column)) for column in zip(*cell.rows)]
    return ["[" + " ".join(map(str.rjust, row, widths)) + "]" for row in cell.rows]


def _format_table(table: TableBlock) -> list[str]:
    cells = [list(map(_format_cell, row)) for row in table.rows]
    widths = [max(len(cell[0]) for cell in column) for column in zip(*cells)]
    lines = []
    for row in cells:
        for index in range(max(map(len, row))):
            first, *others = (cell[index] if index < len(cell) else "" for cell in row)
            lines.append(
                "  " + "   ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]).rstrip()
            )
    return lines
