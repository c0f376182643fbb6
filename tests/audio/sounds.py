"""Synthetic speech, line noise and files for the audio tests."""

import av
import numpy as np
import soundfile
from scipy.signal import lfilter

RATE = 16000


def talk(seconds, pitch=120, seed=0):
    """Syllables of pulses through three random formants, at an RMS of 0.05."""
    rng = np.random.default_rng(seed)
    syllables = []
    while sum(map(len, syllables)) < seconds * RATE:
        size = int(rng.uniform(0.15, 0.3) * RATE)
        phase = np.cumsum(np.linspace(*pitch * rng.uniform(0.9, 1.1, 2), size) / RATE)
        sound = np.diff(np.floor(phase), prepend=0)
        for formant in rng.uniform([350, 1000, 2300], [800, 2000, 3000]):
            pole = 0.97 * np.exp(2j * np.pi * formant / RATE)
            sound = lfilter([1], np.poly([pole, pole.conjugate()]), sound)
        sound = np.diff(sound, prepend=0)
        syllables.append(sound / sound.std() * np.hanning(size) ** 0.7 * rng.uniform(0.5, 1))
    speech = np.concatenate(syllables)[: int(seconds * RATE)]
    return 0.05 * speech / speech.std()


def track(seconds, turns, pitch=120):
    """Silence with speech at each (start, end)."""
    samples = np.zeros(int(seconds * RATE))
    for start, end in turns:
        speech = talk(end - start, pitch, seed=pitch + int(start))
        samples[int(start * RATE) :][: len(speech)] = speech
    return samples


def hiss(samples, snr=30, seed=0):
    noise = np.random.default_rng(seed).standard_normal(samples.shape)
    return samples + 0.05 * 10 ** (-snr / 20) * noise


def save(path, *channels, rate=RATE, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    soundfile.write(path, np.stack(channels, axis=1), rate, **options)
    return path


def encode(path, samples, codec, rate=48000, title="", **options):
    with av.open(path, "w", **options) as container:
        container.metadata["title"] = title
        stream = container.add_stream(codec, rate, layout="mono")
        frame = av.AudioFrame.from_ndarray(samples[None].astype(np.float32), "flt", "mono")
        frame.sample_rate, frame.pts = RATE, 0
        container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
    return path
