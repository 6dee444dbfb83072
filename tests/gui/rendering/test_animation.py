import io
import tracemalloc
from pathlib import Path

import av
import numpy as np
import pytest
from oracles import build_scene
from PIL import Image, ImageSequence

from quadrica import InputError, save_animation
from quadrica.gui.rendering import mp4
from quadrica.gui.rendering.gif import write_gif
from quadrica.main import main

SCENES = [build_scene([[-2, 0], [x, 0]]) for x in (0, 6)]
"""The boundary moves from x1 = −1 to x1 = 2."""


def read_frames(path):
    if Path(path).suffix == ".gif":
        with Image.open(path) as image:
            return [np.array(frame.convert("RGB"), int) for frame in ImageSequence.Iterator(image)]
    with av.open(path) as container:
        return [frame.to_ndarray(format="rgb24").astype(int) for frame in container.decode(video=0)]


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_boundary_moves_linearly(tmp_path, name):
    options = {"view": (-5, 5, -5, 5), "size": (200, 101), "bare": True, "layers": ["regions"]}
    save_animation(SCENES, tmp_path / name, frames=4, **options)
    rows = [frame[50] for frame in read_frames(tmp_path / name)]
    columns = [(np.abs(row - row[0]).sum(axis=1) < np.abs(row - row[-1]).sum(axis=1)).sum() for row in rows]
    assert columns == pytest.approx([80, 100, 120, 140], abs=2)


def test_ticks_hold_still_while_the_value_changes(tmp_path):
    save_animation(SCENES, tmp_path / "a.gif", frames=3, size=(640, 360))
    first, _, last = read_frames(tmp_path / "a.gif")
    assert np.array_equal(first[:, :30], last[:, :30]) and np.array_equal(first[-55:-20], last[-55:-20])
    assert not np.array_equal(first[-20:], last[-20:])


def test_gif_is_lossless_with_few_colours_and_streams(tmp_path):
    def iterate_frames(count):
        for index in range(count):
            pixels = np.full((200, 300), 0xFF102030, np.uint32)
            pixels[50:, index + 1 :] = 0xFFF0E0D0
            yield pixels, 50

    peaks = []
    for count in (2, 10, 200):
        with (tmp_path / "a.gif").open("wb") as file:
            tracemalloc.start()
            write_gif(file, iterate_frames(count), [next(iterate_frames(1))[0]])
            peaks.append(tracemalloc.get_traced_memory()[1])
            tracemalloc.stop()
    assert peaks[2] - peaks[1] < 1_000_000  # the frames take 48 MB
    frame = read_frames(tmp_path / "a.gif")[99]
    assert frame[60, 99:101].tolist() == [[0x10, 0x20, 0x30], [0xF0, 0xE0, 0xD0]]


@pytest.mark.parametrize("name", ["a.gif", "a.mp4"])
def test_cancelled_export_leaves_no_file(tmp_path, name):
    def cancel_halfway(fraction):
        if fraction >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        save_animation(SCENES, tmp_path / name, frames=8, size=(320, 200), progress=cancel_halfway)
    assert not list(tmp_path.glob("*a.*")) and not list(tmp_path.glob(".*.part"))


def test_missing_encoder_names_the_install_command(tmp_path, monkeypatch):
    monkeypatch.setattr(mp4, "find_spec", lambda name: None if name == "av" else io)
    with pytest.raises(InputError, match=r"-m pip install av$"):
        save_animation(SCENES, tmp_path / "a.mp4")


def test_command_line_orbits_a_surface(tmp_path):
    path = str(tmp_path / "a.gif")
    assert (
        main(
            ["export", "case5", path, *["--plot", "surface", "--orbit", "--frames", "3", "--size", "320x200"]]
        )
        == 0
    )
    assert len({frame.tobytes() for frame in read_frames(path)}) == 3


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("a.gif", "(--to)"),
        ("a.gif --orbit", "(--plot surface)"),
        ("a.gif --to case3 --frames 1001", "limit of 1,000"),
        ("a.gif --to case3 --frames 1", "2 or more"),
        ("a.gif --to case3 --size 5000x5000", "--size 1920x1080"),
        ("a.png --to case3", ".gif or .mp4"),
    ],
)
def test_command_line_refuses_with_a_remedy(tmp_path, monkeypatch, capfd, line, expected):
    monkeypatch.chdir(tmp_path)
    assert main(["export", "case5", *line.split()]) == 2
    assert expected in capfd.readouterr().err
