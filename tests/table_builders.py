"""Table files for the tests, written by libraries other than those that read them where possible."""

import csv
import gzip
import io
import tempfile
import zipfile
from pathlib import Path

import numpy as np
import openpyxl
import polars as pl
import pyreadstat
from data_files import DATA_DIRECTORY
from scipy.io import savemat

from quadrica.model.document.tables.preparation import RowOptions, prepare_rows
from quadrica.model.estimation.estimator import Estimator
from quadrica.model.estimation.procedure import Procedure
from quadrica.model.io.tables.inference.selection import INFER_ALL
from quadrica.model.io.tables.options import ReadOptions
from quadrica.model.io.tables.readers.formats import open_content
from quadrica.model.io.tables.table import parse_table
from quadrica.model.stats.cases import FULL

CASES = DATA_DIRECTORY / "cases"
CLEAN_TEXT = (CASES / "clean.csv").read_text()
CLEAN_HEADER, *_CELLS = csv.reader(io.StringIO(CLEAN_TEXT))
CLEAN_ROWS = [(float(length), float(width), kind) for length, width, kind in _CELLS]


def parse_content(content, **options):
    content = content if isinstance(content, bytes) else content.encode()
    return parse_table(open_content(content, "table", options.get("sheet")), ReadOptions(**options))


def prepare_table(table, options=INFER_ALL):
    """Return the rows of `table` as a fit with the default settings receives them."""
    return prepare_rows(table, options, RowOptions(), Procedure(FULL, Estimator()))


def get_rows(selection):
    data = selection.rows
    return [(*values, selection.classes[label]) for values, label in zip(data.values.tolist(), data.labels)]


def build_csv(rows, delimiter=","):
    csv.writer(text := io.StringIO(), delimiter=delimiter).writerows(rows)
    return text.getvalue().encode()


def build_workbook(sheets, edit=lambda workbook: None):
    workbook = openpyxl.Workbook()
    workbook.remove(workbook.active)
    for title, rows in sheets.items():
        sheet = workbook.create_sheet(title)
        for row in rows:
            sheet.append(row)
    edit(workbook)
    workbook.save(file := io.BytesIO())
    return file.getvalue()


def build_zip(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def build_ods(rows_xml):
    """Return an OpenDocument file with one sheet, whose `table:table-row` elements are `rows_xml`."""
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f"<office:document-content {namespaces}><office:body><office:spreadsheet>"
        f'<table:table table:name="S">{rows_xml}</table:table></office:spreadsheet></office:body>'
        "</office:document-content>",
    }
    return build_zip(members)


def build_npy(array):
    np.save(file := io.BytesIO(), array)
    return file.getvalue()


def build_npz(**arrays):
    np.savez_compressed(file := io.BytesIO(), **arrays)
    return file.getvalue()


def build_mat(**variables):
    savemat(file := io.BytesIO(), variables, do_compression=True)
    return file.getvalue()


def build_sav(header, rows, **options):
    with tempfile.TemporaryDirectory() as directory:
        path = Path(directory, "table.sav")
        pyreadstat.write_sav(pl.DataFrame(rows, header, orient="row"), path, **options)
        return path.read_bytes()


def build_arff(header, rows):
    attributes = [f"@attribute {name} numeric" for name in header[:-1]] + [f"@attribute {header[-1]} string"]
    lines = [",".join(map(repr, row)) for row in rows]
    return "\n".join(["@relation test", *attributes, "@data", *lines]).encode()


def _build_structured_npy(header, rows):
    return build_npy(np.array(rows, [*((name, float) for name in header[:-1]), (header[-1], "U20")]))


def _split_rows(rows):
    return {"X": np.array([row[:-1] for row in rows]), "y": np.array([row[-1] for row in rows])}


WRITERS = {
    "csv": lambda header, rows: build_csv([header, *rows]),
    "tsv": lambda header, rows: build_csv([header, *rows], "\t"),
    "gz": lambda header, rows: gzip.compress(build_csv([header, *rows])),
    "zip": lambda header, rows: build_zip({"a/t.csv": build_csv([header, *rows]), "README.txt": "Survey"}),
    "xlsx": lambda header, rows: build_workbook({"Data": [header, *rows]}),
    "arff": build_arff,
    "npy": _build_structured_npy,
    "npz": lambda header, rows: build_npz(**_split_rows(rows)),
    "mat": lambda header, rows: build_mat(**_split_rows(rows)),
    "sav": build_sav,
}
"""By format, a function from a header and rows, each of numbers and then a label, to a file."""
