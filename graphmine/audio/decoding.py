"""Decode any file that FFmpeg's libraries read, as a stream of blocks."""

import stat
from collections.abc import Iterable, Iterator
from itertools import chain, groupby
from pathlib import Path
from typing import BinaryIO, cast

import av
import numpy as np
import soxr
from av.container import InputContainer
from numpy.typing import NDArray

from graphmine.errors import GraphmineError

Samples = NDArray[np.float32]

RATES = range(4000, 768_001)
MAX_CHANNELS = 64
_LOUDEST = 2.0**31  # Floats on an integer's scale are met with. More, or NaN, is damage.
_BLOCK_FRAMES = 1 << 16
_KEPT_SAMPLES = 1 << 24
# No protocol is allowed, so a playlist can open nothing: FFmpeg sees only the file handed to it.
# `max_size` has the WAV reader give few, large packets.
_OPTIONS = {"protocol_whitelist": "none", "max_size": "65536"}
# These state their length. For the others FFmpeg guesses it from the bit rate.
_EXACT_LENGTH = {"flac", "nistsphere", "aiff", "mov", "wv"}
_LONGEST_OGG_PAGE = 65_307
_CONVERT = "If it is a recording, export it as WAV or FLAC from the program that made it"


class UnusableAudioError(GraphmineError):
    """One file gives no speech. The message is the reason, without the file's name."""


class Sound:
    """A file's first audio track. Each pass over it yields blocks of (frames, channels).

    A short file is decoded once and kept. A long one is decoded again for each pass.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.rate = self.channels = self.frames = 0
        self._kept: list[Samples] | None = None

    @property
    def seconds(self) -> float:
        """The length, known after a whole pass."""
        return self.frames / self.rate

    def __iter__(self) -> Iterator[Samples]:
        if self._kept is not None:
            yield from self._kept
            return
        kept: list[Samples] = []
        try:
            for block in self._decode():
                if self.frames * self.channels <= _KEPT_SAMPLES:
                    kept.append(block)
                else:
                    kept.clear()
                yield block
        except av.FFmpegError as error:
            raise UnusableAudioError(
                f"not audio that can be read, or damaged ({error.strerror}). {_CONVERT}"
            ) from error
        except OSError as error:
            raise UnusableAudioError(f"cannot be read ({error.strerror})") from error
        self._kept = kept or None

    def resampled(self, rate: int) -> Iterator[Samples]:
        """Yield the blocks at another sample rate."""
        blocks = iter(self)
        first = next(blocks)
        if rate == self.rate:
            yield from chain([first], blocks)
            return
        stream = soxr.ResampleStream(self.rate, rate, self.channels)
        for block in chain([first], blocks):
            yield stream.resample_chunk(block)
        yield stream.resample_chunk(first[:0], last=True)

    def _decode(self) -> Iterator[Samples]:
        status = self.path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnusableAudioError("not a regular file, or a folder that may not be read")
        if not status.st_size:
            raise UnusableAudioError("the file is empty")
        self.frames = 0
        with self.path.open("rb") as file:
            big_endian = _check_riff(file, status.st_size)
            with av.open(file, "r", options=_OPTIONS) as container:
                for block in self._blocks(_frames(container, big_endian)):
                    self.frames += len(block)
                    yield block
                if not self.frames:
                    raise UnusableAudioError("the recording is empty: a header and no sound")
                _check_length(container, self.seconds)
                if container.format.name == "ogg":
                    _check_ogg(file, status.st_size)

    def _blocks(self, frames: Iterable[av.AudioFrame]) -> Iterator[Samples]:
        layout = None
        # Files joined end to end may change their rate or channels midway.
        for _, run in groupby(frames, lambda f: (f.sample_rate, f.format.name, f.layout.name)):
            first = next(run)
            if layout is None:
                layout, self.rate = first.layout, first.sample_rate
                self.channels = layout.nb_channels
                if self.rate not in RATES or self.channels > MAX_CHANNELS:
                    raise UnusableAudioError(
                        f"{self.channels} channels at {self.rate} Hz; the limits are "
                        f"{MAX_CHANNELS} channels and {RATES[0]} to {RATES[-1]} Hz"
                    )
            # For one channel the two are the same, and most codecs then need no conversion.
            converter = av.AudioResampler("flt" if self.channels > 1 else "fltp", layout, self.rate)
            for frame in chain(_gathered(chain([first], run)), [None]):
                for converted in converter.resample(frame):
                    block = np.asarray(converted.to_ndarray(), np.float32)
                    block = block.reshape(-1, self.channels)
                    if not -_LOUDEST <= block.min() <= block.max() <= _LOUDEST:
                        block = np.where(np.abs(block) <= _LOUDEST, block, np.float32(0))
                    yield block


def resample(samples: Samples, rate: int, new_rate: int) -> Samples:
    """Change the sample rate of a whole array."""
    return samples if rate == new_rate else soxr.resample(samples, rate, new_rate)


def _gathered(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame]:
    """Join a codec's frames of a few milliseconds, which would be slow to convert one by one."""
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= _BLOCK_FRAMES:
            yield from queue.read_many(_BLOCK_FRAMES)
    if rest := queue.read():
        yield rest


def _frames(container: InputContainer, big_endian: bool) -> Iterator[av.AudioFrame]:
    if not container.streams.audio:
        raise UnusableAudioError("the file has no audio track")
    stream = container.streams.audio[0]
    decoder = stream.codec_context
    if decoder is None:
        way = _CONVERT
        if container.format.name == "nistsphere":
            way = "Convert it with: sph2pipe -p -f wav IN.sph OUT.wav"
        raise UnusableAudioError(f"FFmpeg has no decoder for its coding. {way}")
    if big_endian and decoder.name.endswith("le"):  # FFmpeg takes RIFX samples for RIFF's.
        coding = decoder.name.removesuffix("le") + "be"
        swapped = cast(av.AudioCodecContext, av.CodecContext.create(coding, "r"))
        swapped.sample_rate, swapped.layout = decoder.sample_rate, decoder.layout
        decoder = swapped
    packets = damaged = 0
    for packet in container.demux(stream):
        packets += 1
        try:
            yield from decoder.decode(packet)
        except av.InvalidDataError:
            damaged += 1  # A tag amid MP3 frames, or one lost packet, is no reason to refuse.
    if damaged > 2 + packets // 50:
        raise UnusableAudioError(f"damaged: {damaged} of its {packets} packets cannot be decoded")


def _check_riff(file: BinaryIO, size: int) -> bool:
    """Refuse a cut-off WAV file, which FFmpeg reads without a word. Say if it is big-endian."""
    head = file.read(28)
    file.seek(0)
    big_endian = head.startswith(b"RIFX")
    stated = 0
    if head.startswith(b"RF64"):
        stated = int.from_bytes(head[20:28], "little")
    elif head.startswith((b"RIFF", b"RIFX")):
        stated = int.from_bytes(head[4:8], "big" if big_endian else "little")
    # A program that writes to a pipe cannot know the length, and states a huge one.
    unknown = 0x7FFF0000 <= stated <= 0x8000FFFF or 0xFFFF0000 <= stated <= 0xFFFFFFFF
    if not unknown and size < 0.99 * stated - 64:
        raise _cut_off(f"{size:,} of {stated + 8:,} bytes")
    return big_endian


def _check_ogg(file: BinaryIO, size: int) -> None:
    """Refuse an Ogg file that ends within a page: its only sign, since it states no length."""
    file.seek(max(size - _LONGEST_OGG_PAGE, 0))
    page = file.read().rpartition(b"OggS\0")[2]
    segments = page[21] if len(page) > 21 else 0
    if len(page) < 22 + segments + sum(page[22 : 22 + segments]):
        raise _cut_off(f"{size:,} bytes")


def _check_length(container: InputContainer, seconds: float) -> None:
    stream, kind = container.streams.audio[0], container.format.name.split(",")[0]
    # An MP3 file starts after zero only if it has the header that also counts its frames.
    exact = kind in _EXACT_LENGTH or (kind == "mp3" and stream.start_time)
    if exact and stream.duration and stream.time_base:
        stated = float(stream.duration * stream.time_base)
        if seconds < 0.98 * stated - 0.25:
            raise _cut_off(f"{seconds:.1f} of {stated:.1f} s")


def _cut_off(amount: str) -> UnusableAudioError:
    return UnusableAudioError(
        f"cut off: only {amount} are there. Copy it again, or keep what is left with: "
        "ffmpeg -i IN OUT.wav"
    )
