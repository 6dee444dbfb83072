"""Choosing, for each label, the candidate position at which it covers least."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from ..arrays import Floats
from .artists import Artist, Group, Image, Label, Markers, Polylines, Text
from .text_layout import LINE_HEIGHT, MeasureText, elide_text

MAX_NAME_SHARE, MIN_NAME_EMS = 0.27, 10
"""A class's name is elided to this fraction of the plot's width, but not below this many font sizes."""
MAX_OBSTACLE_MARKERS = 64
MAX_CROSSING_TESTS = 500_000
"""With more pairs of a candidate and a segment, labels avoid only the widest lines."""
_DIRECTIONS = np.array([(1, -1), (-1, -1), (1, 1), (-1, 1), (1.5, 0), (-1.5, 0), (0, -1.3), (0, 1.3)])
_ANCHORS = (1 - np.sign(_DIRECTIONS)) / 2
_LEADER_ANGLES = np.arange(16) * np.pi / 8
_LEADER_DIRECTIONS = np.tile(np.column_stack([np.cos(_LEADER_ANGLES), np.sin(_LEADER_ANGLES)]), (7, 1))
_LEADER_ANCHORS = 0.5 - 0.5 * _LEADER_DIRECTIONS / np.abs(_LEADER_DIRECTIONS).max(axis=1, keepdims=True)
_LEADER_EMS = np.repeat([1.4, 2.2, 3.2, 4.5, 6, 8, 11], 16)
MAX_LEADER_LABELS = 16
"""Among rows, this many labels may move away from their points, at the end of a leader line."""
type LabelChoices = list[tuple[object, int | None]]
"""For each label, a key and the index of its chosen candidate."""


def build_candidates(point: Floats, gap: float) -> Floats:
    """Return eight label candidates (8, 4) at the distance `gap` around `point` (2,)."""
    return np.concatenate([point + gap * _DIRECTIONS, _ANCHORS], axis=1)


def _add_leader_candidates(label: Label) -> Label:
    """Append distant candidates to those of `build_candidates`. Other labels have no point to lead to."""
    if label.is_optional or len(label.candidates) != len(_DIRECTIONS):
        return label
    positions = label.candidates[:, :2].mean(axis=0) + label.size * _LEADER_EMS[:, None] * _LEADER_DIRECTIONS
    return replace(label, candidates=np.vstack([label.candidates, np.hstack([positions, _LEADER_ANCHORS])]))


def _measure_box(label: Label, measure: MeasureText) -> tuple[float, float]:
    padding = 0.4 * label.size if label.background_colour else 0
    return measure(label.text, label.size, label.is_bold) + padding, LINE_HEIGHT * label.size


def _compute_text_box(text: Text, measure: MeasureText) -> tuple[float, float, float, float]:
    """Return the x and y of the centre of `text`, and its half width and half height."""
    length, thickness = measure(text.text, text.size, text.is_bold), LINE_HEIGHT * text.size
    shift = (0.5 - text.anchor) * length
    if text.is_vertical:
        return text.x + thickness / 2, text.y - shift, thickness / 2, length / 2
    return text.x + shift, text.y + thickness / 2, length / 2, thickness / 2


def find_overlapping_texts(artists: Sequence[Artist], measure: MeasureText) -> tuple[str, str] | None:
    """Return two Texts among `artists` whose letters overlap, if there are any."""
    texts = [item for item in artists if isinstance(item, Text)]
    boxes = np.reshape([_compute_text_box(text, measure) for text in texts], (-1, 4))
    half_sizes = boxes[:, 2:] - 0.2 * np.reshape([text.size for text in texts], (-1, 1))
    overlaps = (np.abs(boxes[:, None, :2] - boxes[:, :2]) < half_sizes[:, None] + half_sizes).all(axis=2)
    pairs = np.argwhere(np.triu(overlaps, 1))
    return (texts[pairs[0, 0]].text, texts[pairs[0, 1]].text) if len(pairs) else None


def _elide_class_name(label: Label, area_width: int, measure: MeasureText) -> Label:
    """Return a bold `label`, which is a class's name, elided so that it cannot cover much of the plot."""
    max_width = max(MAX_NAME_SHARE * area_width, MIN_NAME_EMS * label.size)
    text = elide_text(label.text, label.size, max_width, measure, True) if label.is_bold else label.text
    return label if text == label.text else replace(label, text=text)


def place_labels(
    artists: Sequence[Artist], size: tuple[int, int], measure: MeasureText, choices: LabelChoices
) -> list[Artist]:
    """Return `artists` with each Label replaced by a Text on top, within the width and height `size`.

    `choices` records the result. While it matches the labels they keep those candidates, as a drag requires.
    """
    labels = sorted(
        (_elide_class_name(item, size[0], measure) for item in artists if isinstance(item, Label)),
        key=lambda label: label.is_optional,
    )
    keys = [(label.text, label.colour, len(label.candidates)) for label in labels]
    if keys != [key for key, _ in choices]:
        choices[:] = zip(keys, _choose_candidates(labels, artists, size, measure))
    placed: list[Artist] = [item for item in artists if not isinstance(item, Label)]
    leader_index = len(placed)  # below every label
    for label, (_, choice) in zip(labels, choices):
        if choice is not None:
            candidates = label.candidates
            if choice >= len(candidates):
                origin, candidates = candidates[:, :2].mean(axis=0), _add_leader_candidates(label).candidates
                start = origin + 0.4 * label.size * _LEADER_DIRECTIONS[choice - len(_DIRECTIONS)]
                leader = Polylines([np.array([start, candidates[choice, :2]])], label.colour, label.size / 16)
                placed.insert(leader_index, leader)
            (x, y, x_anchor, y_anchor), (width, height) = (
                candidates[choice].tolist(),
                _measure_box(label, measure),
            )
            x, y = x - x_anchor * width, y - y_anchor * height
            if not label.is_optional:
                x, y = min(max(x, 0), size[0] - width), min(max(y, 0), size[1] - height)
            placed.append(
                Text(
                    label.text,
                    x + width / 2,
                    y,
                    label.size,
                    label.colour,
                    0.5,
                    label.is_bold,
                    label.background_colour,
                )
            )
    return placed


def _measure_crossings(centres: Floats, half_sizes: Floats, obstacles: list[Polylines]) -> Floats:
    """For each box (n, 2), return the width (n,) of the widest line across it, relative to the
    widest of all.
    """
    lines = [line for item in obstacles for line in item.lines]
    segment_counts = [sum(map(len, item.lines)) - len(item.lines) for item in obstacles]
    widths = np.repeat([item.width for item in obstacles], segment_counts)
    starts, stops = (np.vstack([line[part] for line in lines]) for part in (np.s_[:-1], np.s_[1:]))
    (x, y), (dx, dy) = (starts + stops).T / 2, (stops - starts).T / 2
    box, segment = np.nonzero(np.abs(centres[:, :1] - x) < half_sizes[:, :1] + np.abs(dx))
    (offset_x, offset_y), (half_width, half_height) = centres[box].T, half_sizes[box].T
    offset_x, offset_y, dx, dy = offset_x - x[segment], offset_y - y[segment], dx[segment], dy[segment]
    is_crossed = np.abs(offset_y) < half_height + np.abs(dy)
    is_crossed &= np.abs(offset_x * dy - offset_y * dx) < half_width * np.abs(dy) + half_height * np.abs(dx)
    maxima = np.zeros(len(centres))
    np.maximum.at(maxima, box[is_crossed], widths[segment[is_crossed]] / widths.max(initial=1e-9))
    return maxima


def _locate_rows(artists: Sequence[Artist], cell_size: int, is_grouped: bool = False) -> list[Floats]:
    """Return the pixels (n, 2) of the rows, which are grouped markers or an image that is an obstacle."""
    points = []
    for artist in artists:
        if isinstance(artist, Group):
            points += [part + artist.offset for part in _locate_rows(artist.artists, cell_size, True)]
        elif isinstance(artist, Markers) and is_grouped:
            points.append(artist.points)
        elif isinstance(artist, Image) and artist.is_obstacle:
            points.append(np.argwhere(artist.pixels[::cell_size, ::cell_size])[:, ::-1] * float(cell_size))
    return points


def _count_covered_rows(
    rows: Floats, low: Floats, high: Floats, size: tuple[int, int], cell_size: int
) -> Floats:
    """Return how many `rows` (m, 2) lie in each box from `low` to `high` (n, 2), by a summed-area table."""
    shape = np.array(size) // cell_size + 2
    x, y = (rows[((rows >= 0) & (rows < size)).all(axis=1)] / cell_size).astype(np.intp).T + 1
    sums = np.bincount(x * shape[1] + y, minlength=shape.prod()).reshape(shape).cumsum(axis=0).cumsum(axis=1)
    (x0, y0), (x1, y1) = (
        np.clip(corner, 0, shape - 1).astype(np.intp).T for corner in (low / cell_size, high / cell_size + 1)
    )
    return np.asarray(sums[x1, y1] - sums[x0, y1] - sums[x1, y0] + sums[x0, y0], float)


def _choose_candidates(
    labels: list[Label], artists: Sequence[Artist], size: tuple[int, int], measure: MeasureText
) -> Iterator[int | None]:
    if not labels:
        return
    cell_size = max(2, round(labels[0].size / 4))
    rows = _locate_rows(artists, cell_size)
    near_counts = [len(label.candidates) for label in labels]
    if rows and len(labels) <= MAX_LEADER_LABELS:
        labels = list(map(_add_leader_candidates, labels))
    counts = [len(label.candidates) for label in labels]
    candidates = np.concatenate([label.candidates for label in labels], dtype=float)
    half_sizes = np.repeat([_measure_box(label, measure) for label in labels], counts, axis=0) / 2
    unclamped = candidates[:, :2] + half_sizes * (1 - 2 * candidates[:, 2:])
    centres = np.minimum(np.maximum(unclamped, half_sizes), size - half_sizes)
    penalties = 2.0 * (centres != unclamped).any(axis=1)
    if rows:
        reach = half_sizes + 0.15 * labels[0].size
        covered = _count_covered_rows(np.vstack(rows), centres - reach, centres + reach, size, cell_size)
        penalties += np.where(covered > 0, 3.5 - 1.5 / (1 + covered / 8), 0)
        for stop, count, near_count in zip(np.cumsum(counts), counts, near_counts):
            if count > near_count:
                penalties[stop - len(_LEADER_EMS) : stop] += 0.3 + 0.14 * _LEADER_EMS
    if lines := [item for item in artists if isinstance(item, Polylines) and item.is_obstacle and item.lines]:
        if len(centres) * sum(len(line) for item in lines for line in item.lines) > MAX_CROSSING_TESTS:
            lines = [max(lines, key=lambda item: item.width)]
        penalties += _measure_crossings(centres, half_sizes * (1.05, 0.8), lines)
    all_markers = (item for item in artists if isinstance(item, Markers) and item.is_obstacle)
    if markers := [item for item in all_markers if len(item.points) <= MAX_OBSTACLE_MARKERS]:
        points = np.vstack([item.points for item in markers])
        radii = np.repeat([0.38 * item.size for item in markers], [len(item.points) for item in markers])
        overlaps = np.abs(centres[:, None] - points) < half_sizes[:, None] + radii[:, None]
        penalties += 2.0 * overlaps.all(axis=2).any(axis=1)
    if texts := [item for item in artists if isinstance(item, Text)]:  # the ticks and names of a 3-D box
        boxes = np.array([_compute_text_box(text, measure) for text in texts])
        overlaps = np.abs(centres[:, None] - boxes[:, :2]) < half_sizes[:, None] + boxes[:, 2:]
        penalties += 3.0 * overlaps.all(axis=2).any(axis=1)
    (x, y), (half_width, half_height), start = centres.T, half_sizes.T, 0
    for label, count in zip(labels, counts):
        best = start + int(penalties[start : start + count].argmin())
        if label.is_optional and penalties[best]:
            yield None
        else:
            yield best - start
            min_gap = (
                half_width + half_width[best] + 1.5 * half_height
            )  # or adjacent labels would read as one
            penalties += 8.0 * (
                (np.abs(x - x[best]) < min_gap) & (np.abs(y - y[best]) < half_height + half_height[best])
            )
        start += count
