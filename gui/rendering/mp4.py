"""An H.264 writer, which needs the optional package PyAV."""

import sys
from collections.abc import Iterable
from importlib.util import find_spec
from typing import BinaryIO

import numpy as np
lazy import av

from quadrica.model.arrays import Array
from quadrica.model.errors import InputError
from quadrica.model.shell_quoting import quote_argument

BT709 = 1
"""FFmpeg's code for the colour space that players assume for high-definition video."""


def check_mp4_support() -> None:
    """Raise InputError, with the command that installs it into this Python, if PyAV is absent."""
    if find_spec("av") is None:
        python = quote_argument(sys.executable)
        command = (
            f"{python} -m pip install av" if find_spec("pip") else f"uv pip install --python {python} av"
        )
        raise InputError(
            f"MP4 needs the package av, which is not installed. Write a .gif, or install it with: {command}"
        )


def write_mp4(file: BinaryIO, frames: Iterable[Array], frames_per_second: int) -> None:
    """Write `frames`, which are 0xAARRGGBB images of one size. An odd side gains one pixel."""
    with av.open(file, "w", format="mp4") as container:
        stream = container.add_stream("libx264", frames_per_second, {"crf": "18", "preset": "veryfast"})
        assert isinstance(stream, av.VideoStream)
        context = stream.codec_context
        context.pix_fmt, context.colorspace = "yuv420p", BT709
        for index, pixels in enumerate(frames):
            padded = np.pad(pixels, [(0, side % 2) for side in pixels.shape], "edge")
            if index == 0:
                context.height, context.width = padded.shape
            frame = av.VideoFrame.from_ndarray(padded.view(np.uint8).reshape(*padded.shape, 4), "bgra")
            container.mux(stream.encode(frame.reformat(format="yuv420p", dst_colorspace="ITU709")))
        container.mux(stream.encode())
