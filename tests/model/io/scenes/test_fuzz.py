"""Fuzz tests of formats 2 and 3 and of decks. A scene that opens must also be drawn and saved."""

import base64
import json
import tempfile
from contextlib import suppress
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest
from data_files import DATA_DIRECTORY
from document_helpers import SCENE_JSON
from fuzz_strategies import generate_mutations
from hypothesis import strategies as st

from quadrica.model import InputError
from quadrica.model.cache import Cache
from quadrica.model.io.scenes.decks import append_scene, list_scene_paths, load_deck, save_order
from quadrica.model.io.scenes.scene_file import parse_scene, serialise_scene
from quadrica.model.plots.registry import PLOT_TYPES, create_plot_or_message
from quadrica.model.plotting.artists import Rectangle
from quadrica.model.plotting.axes import Axes
from quadrica.model.plotting.style import Style
from quadrica.model.reports.slides import describe_slide

DELETE = "delete this key"
NUMBERS = (0, 1, -1, 2, 0.5, 1e-300, 1 - 1e-16, 90, 1e99, 1e308, 2**64, 10**400, float("nan"), float("inf"))
WORDS = (
    *PLOT_TYPES,
    *(
        "",
        " ",
        "a",
        "d",
        "auk",
        "gull",
        "wing",
        "ln(mass)",
        "ω1",
        "features",
        "pooling",
        "error",
        "1",
        "\0",
        "\ud800",
    ),
    *("minimax", "threshold", "neyman-pearson", "bayes", "euclidean", "full", "yes", "no", "modified"),
    *("naive-bayes", "maximum-likelihood", "fisher", "means", "derivation", "solution", "text"),
    *("site", "site=south", "north", "south", "comma", "sheet", "$x^2$"),
)
BINARY_KEYS = ("values", "labels", "lines", "flags", "groups")


def iterate_key_paths(value, path=()):
    """Yield the path of every value in a JSON document, except the numbers of a class."""
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    for key, child in children:
        yield (*path, key)
        if key != "classes":
            yield from iterate_key_paths(child, (*path, key))


def generate_change(document, path):
    """A path with its new value, which is most often of the right type."""
    old_value = reduce(getitem, path, document)
    numbers, words = st.sampled_from(NUMBERS), st.sampled_from(WORDS)
    leaves = st.none() | st.booleans() | numbers | words
    any_value = leaves | st.lists(leaves, max_size=3) | st.dictionaries(words, leaves, max_size=2)
    if path[-1] in BINARY_KEYS and isinstance(old_value, str):
        pieces = (b"", *(bytes([byte]) for byte in (0, 1, 2, 4, 7, 127, 255)), b"\xf0\x7f", bytes(4))
        contents = generate_mutations(base64.b64decode(old_value), pieces=pieces)
        similar = contents.map(lambda content: base64.b64encode(content).decode())
    else:
        similar = {str: words, bool: st.booleans(), int: numbers, float: numbers}.get(
            type(old_value), st.just(DELETE)
        )
    return st.tuples(
        st.just(path), st.integers(0, 3).flatmap(lambda choice: similar if choice else any_value)
    )


def check_scene_is_drawn_and_saved(scene, plot_name):
    try:
        plot = create_plot_or_message(plot_name, scene, scene.view, Style(13), Cache())
        if plot_name != "learning-curve":  # its simulation takes a second
            plot = plot.complete_analysis()
        axes = Axes(
            plot, Rectangle(0, 0, 320, 240), lambda text, size, _: 0.6 * size * len(text), is_bare=True
        )
        axes.build_content()
        describe_slide(scene, 99, has_answers=False)
        assert parse_scene(serialise_scene(scene).decode()) == scene
    except InputError as error:
        raise AssertionError("an open scene raised InputError") from error


@pytest.mark.parametrize("name", ["2-fitted", "2-sample", "3-fitted", "3-detached"])
def test_scene_keys(fuzz, name):
    text = (DATA_DIRECTORY / f"format-{name}.json").read_text("utf-8")
    original = json.loads(text)
    paths = list(iterate_key_paths(original))
    change = st.one_of([generate_change(original, path) for path in paths])

    def check(case):
        changes, plot_name = case
        document = json.loads(text)
        for (*parents, key), value in changes:
            with suppress(LookupError, TypeError, AttributeError):  # an earlier change removed the parent
                parent = reduce(getitem, parents, document)
                parent.pop(key) if value == DELETE else parent.__setitem__(key, value)
        scene = parse_scene(json.dumps(document))
        check_scene_is_drawn_and_saved(scene, plot_name or scene.view.plot)
        return True

    plot_names = st.sampled_from([None, *PLOT_TYPES])
    fuzz(st.tuples(st.lists(change, min_size=1, max_size=2), plot_names), check, 0.1)


def test_deck_directories(fuzz):
    stems = st.lists(st.sampled_from([*"019-_ .a²٣赤", "9" * 12]), min_size=1, max_size=4).map("".join)
    scene = (SCENE_JSON % 0).encode()
    contents = (
        st.none() | st.just(scene) | generate_mutations(scene, pieces=(b"", b"\xff", b"\0", b"{", b"[", b"-"))
    )

    def check(entries):
        with tempfile.TemporaryDirectory() as name:
            directory = Path(name)
            for stem, content in entries.items():
                path = directory / f"{stem}.json"
                path.mkdir() if content is None else path.write_bytes(content)
            deck, paths = load_deck(directory), list_scene_paths(directory)
            assert len(deck.slides) + len(deck.problems) == len(paths)
            expected = [path.read_bytes() for path in reversed(paths)]
            save_order(directory, paths[::-1])
            expected.append(append_scene(directory, deck.slides[0].scene).read_bytes())
            return [path.read_bytes() for path in list_scene_paths(directory)] == expected

    fuzz(st.dictionaries(stems, contents, max_size=4), check, 0.2)
