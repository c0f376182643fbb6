"""Copies of speech as other rooms, microphones, lines and codecs would deliver it."""

import av
import numpy as np
import soxr
from scipy import fft, signal

from graphmine.embedding.tv.gmm import Floats

LINE_RATE = 8000
# Encoder, decoder, the rate that the decoder delivers, and bit rates.
CODECS = (
    ("pcm_mulaw", "pcm_mulaw", 8000, (64_000,)),
    ("pcm_alaw", "pcm_alaw", 8000, (64_000,)),
    ("g726", "g726", 8000, (16_000, 24_000, 32_000)),
    ("libopus", "libopus", 48_000, (6_000, 8_000, 12_000)),
    ("libmp3lame", "mp3", 8000, (8_000, 16_000)),
)


def change_speed(samples: Floats, speed: float) -> Floats:
    """Play faster or slower. Pitch and formants move too, so the voice is another person's."""
    return samples if speed == 1 else soxr.resample(samples, LINE_RATE * speed, LINE_RATE)


def degrade(samples: Floats, rate: int, rng: np.random.Generator) -> Floats:
    """Pass speech through a random room, microphone, line, noise and codec."""
    size = fft.next_fast_len(len(samples) + rate // 2, real=True)
    hertz = fft.rfftfreq(size, 1 / rate).astype(np.float32)
    spectrum = fft.rfft(samples, size) * _colour(hertz, 3.0, rng)
    if rng.random() < 0.3:
        spectrum *= fft.rfft(_room(rate, rng), size)
    on_a_line = rng.random() < 0.7
    band = _telephone_band(hertz, rng) if on_a_line else np.float32(1)
    speech = fft.irfft(spectrum * band, size)[: len(samples)]

    slope = (1 + hertz / 100) ** np.float32(-rng.uniform(0, 1))
    white = rng.standard_normal(2 * len(hertz), np.float32).view(np.complex64)
    noise = fft.irfft(white * slope * _colour(hertz, 4.0, rng) * band, size)[: len(samples)]
    noisy = _at_level(speech, 0) + _at_level(noise, -rng.uniform(8, 35))
    heard = _at_level(noisy, rng.uniform(-32, -20))
    return through_codec(heard, rate, rng) if on_a_line and rng.random() < 0.6 else heard


def through_codec(samples: Floats, rate: int, rng: np.random.Generator) -> Floats:
    """Encode and decode at 8 kHz with one of `CODECS`."""
    encoder_name, decoder_name, decoded_rate, bit_rates = CODECS[rng.integers(len(CODECS))]
    encoder = av.AudioCodecContext.create(encoder_name, "w")
    decoder = av.AudioCodecContext.create(decoder_name, "r")
    assert isinstance(encoder, av.AudioCodecContext) and isinstance(decoder, av.AudioCodecContext)
    for codec in (encoder, decoder):
        codec.sample_rate, codec.layout = LINE_RATE, "mono"
    encoder.format = "s16p" if encoder_name == "libmp3lame" else "s16"
    encoder.bit_rate = int(rng.choice(bit_rates))
    encoder.options = {"compression_level": "1"} if encoder_name == "libopus" else {}
    if decoder_name == "g726":  # Its packets do not say how many bits a sample has.
        decoder.options = {"bits_per_coded_sample": str(encoder.bit_rate // LINE_RATE)}

    narrow = soxr.resample(samples, rate, LINE_RATE).clip(-1, 1)
    frame = av.AudioFrame.from_ndarray((narrow[None] * 32767).astype(np.int16), layout="mono")
    frame.sample_rate = LINE_RATE
    packets = encoder.encode(frame) + encoder.encode(None)
    pieces = [piece.to_ndarray()[0] for packet in packets for piece in decoder.decode(packet)]
    decoded = np.concatenate(pieces).astype(np.float32)
    return _at_level(soxr.resample(decoded, decoded_rate, rate), -26)


def _at_level(samples: Floats, decibels: float) -> Floats:
    return samples * np.float32(10 ** (decibels / 20) / (samples.std() + 1e-12))


def _colour(hertz: Floats, decibels: float, rng: np.random.Generator) -> Floats:
    """A random frequency response that strays from flat by about so many decibels."""
    knots = np.linspace(0, hertz[-1] ** 0.5, rng.integers(3, 14)) ** 2
    gains = 10 ** (rng.normal(0, decibels, len(knots)) / 20)
    return np.interp(hertz, knots, gains).astype(np.float32)


def _telephone_band(hertz: Floats, rng: np.random.Generator) -> Floats:
    """The response of a Butterworth band-pass filter with random edges and order."""
    edges = [rng.uniform(100, 420), rng.uniform(2900, 3900)]
    grid = np.linspace(0, LINE_RATE / 2, 513)
    design = signal.butter(rng.integers(2, 7), edges, "band", fs=LINE_RATE, output="zpk")
    response = signal.freqz_zpk(*design, worN=grid, fs=LINE_RATE)[1]
    return np.interp(hertz, grid, np.abs(response)).astype(np.float32)


def _room(rate: int, rng: np.random.Generator) -> Floats:
    """An impulse response: the direct sound, then noise that dies away."""
    reverberation = rng.uniform(0.1, 0.6)
    seconds = np.arange(rate // 2) / rate
    response = rng.standard_normal(len(seconds)) * 10 ** (-3 * seconds / reverberation)
    response *= 10 ** (-rng.uniform(0, 15) / 20) / np.linalg.norm(response)
    response[0] = 1
    return response.astype(np.float32)
