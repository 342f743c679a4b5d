"""Reads sound files and measures them."""
import ctypes

import numpy as np

RATE_HZ = 48000
LEFT, RIGHT = 0, 1


class SoundFileInfo(ctypes.Structure):
    _fields_ = [("frames", ctypes.c_int64)] + [
        (name, ctypes.c_int) for name in ("rate", "channels", "format", "sections", "seekable")]


def read_sound(path):
    """Frames of a left and a right sample, from any format."""
    library, info = ctypes.CDLL("libsndfile.so.1"), SoundFileInfo()
    library.sf_open.restype = ctypes.c_void_p
    file = ctypes.c_void_p(library.sf_open(bytes(path), 0x10, ctypes.byref(info)))
    assert file and (info.rate, info.channels) == (RATE_HZ, 2)
    sound = np.zeros((info.frames, 2))
    library.sf_readf_double(file, ctypes.c_void_p(sound.ctypes.data), ctypes.c_int64(info.frames))
    library.sf_close(file)
    return sound


def loudness_and_true_peak(sound):
    """In LUFS and dBTP."""
    integrated_and_true_peak = 0b110101
    library, values = ctypes.CDLL("libebur128.so.1"), [ctypes.c_double() for _ in range(3)]
    library.ebur128_init.restype = ctypes.c_void_p
    meter = ctypes.c_void_p(library.ebur128_init(2, ctypes.c_ulong(RATE_HZ), integrated_and_true_peak))
    library.ebur128_add_frames_double(meter, ctypes.c_void_p(sound.ctypes.data), ctypes.c_size_t(len(sound)))
    library.ebur128_loudness_global(meter, ctypes.byref(values[2]))
    for channel in LEFT, RIGHT:
        library.ebur128_true_peak(meter, channel, ctypes.byref(values[channel]))
    library.ebur128_destroy(ctypes.byref(meter))
    return values[2].value, 20 * np.log10(max(values[LEFT].value, values[RIGHT].value))


def level_db(samples):
    return 10 * np.log10(np.mean(samples ** 2) + 1e-12)


def lean_db(sound):
    """How much louder the right is than the left."""
    return level_db(sound[:, RIGHT]) - level_db(sound[:, LEFT])


def strongest_hz(samples):
    size = max(len(samples), 4 * RATE_HZ)
    return np.argmax(np.abs(np.fft.rfft(samples * np.hanning(len(samples)), size))) * RATE_HZ / size


def band(sound, lowest_hz, highest_hz):
    """The analytic signal of a band of the two channels' mean, whose magnitude is the envelope."""
    spectrum, hertz = np.fft.fft(sound.mean(axis=1)), np.fft.fftfreq(len(sound), 1 / RATE_HZ)
    return np.fft.ifft(2 * spectrum * ((hertz >= lowest_hz) & (hertz < highest_hz)))


def beating_hz(sound):
    envelope = np.abs(band(sound, 400, 900))
    return strongest_hz(envelope - envelope.mean())


def ticks_s(sound):
    loud = np.flatnonzero(np.abs(band(sound, 800, 2000)) > 0.03)
    return loud[np.diff(loud, prepend=-RATE_HZ) > RATE_HZ / 20] / RATE_HZ


def collectives_s(rankscape, trace, seconds):
    """When a halo's collectives end in its sound. An iteration's last receive comes 3 µs before that."""
    window = "--from", "init", "--to", "finalize"
    ends = {}
    for message in rankscape.rows(trace, "messages", *window):
        ends.setdefault((message["sender"], message["tag"]), []).append(message["receive_s"])
    last_receives = np.max([sorted(times) for times in ends.values()], axis=0)
    length = rankscape.rows(trace, "efficiency", *window)[0]["runtime_s"]
    return (last_receives - last_receives[-1] + length)[:-1] * seconds / length
