"""Writes the LAS and LAZ files in this folder, and las.json with what laspy reads back from them.

Needs laspy, lazrs, laszip and pyproj. A number as the argument multiplies the points, for a longer trial.
"""

import hashlib
import io
import json
import struct
import sys
from pathlib import Path

import laspy
import lazrs
import numpy as np
import pyproj

FOLDER = Path(__file__).parent
TIMES = int(sys.argv[1]) if len(sys.argv) > 1 else 1
VERSIONS = ["1.1", "1.2", "1.2", "1.2", "1.3", "1.3", "1.4", "1.4", "1.4", "1.4", "1.4"]
BACKENDS = {"lazrs": laspy.LazBackend.Lazrs, "laszip": laspy.LazBackend.Laszip}
random = np.random.default_rng(1)
expected = {}


def empty(point_format, count, version=None, extras=()):
    header = laspy.LasHeader(point_format=point_format, version=version or VERSIONS[point_format])
    header.scales, header.offsets = [0.001, 0.001, 0.0001], [665000, 5648000, 200]
    header.add_extra_dims(list(extras))
    return laspy.LasData(header, laspy.ScaleAwarePointRecord.zeros(count, header=header))


def in_runs(values):
    """Fields mostly stay as they were, which LAZ codes in another way than a change."""
    changes = np.where(random.random(len(values)) < 0.4, np.arange(len(values)), 0)
    return values[np.maximum.accumulate(changes)]


def scan(point_format, count, **options):
    """Every field takes any value that it can hold, and coordinates and times step by every size."""
    count *= TIMES
    las = empty(point_format, count, **options)
    for field in las.point_format.dimensions:
        if field.name in "XYZ":
            steps = random.integers(-(2**31), 2**31, count) >> random.integers(0, 60, count).clip(0, 31)
            las[field.name] = np.cumsum(steps).astype(np.int32)
        elif field.name == "gps_time":
            multiples = random.choice([0, 1, 1, 1, 1, 1, 2, 9, 40, 700, -1, -4, -30], count)
            las.gps_time = 4e8 + np.cumsum(multiples) * 1e-5 + 1e5 * in_runs(random.integers(0, 6, count))
        elif field.is_standard and field.kind != laspy.DimensionKind.FloatingPoint:
            las[field.name] = in_runs(random.integers(field.min, min(field.max, 2**40), count, endpoint=True))
        else:
            stored = las.points.array[field.name]
            stored[:] = in_runs(random.uniform(0, 120, stored.shape))
    if "red" in las.point_format.dimension_names:
        grey = random.random(count) < 0.2
        las.green[grey] = las.blue[grey] = las.red[grey]
    return las


def grid(point_format, count):
    """So regular that more than one chunk of 50,000 points makes a small file."""
    las, index = empty(point_format, count), np.arange(count)
    las.X, las.Y, las.Z = index % 400 * 250, index // 400 * 250, index // 3000
    las.gps_time = 4e8 + index / 2**16
    las.red, las.classification = index // 1000 * 256, index // 20000
    return las


def digest(values):
    return hashlib.sha256((np.asarray(values, np.float64) + 0.0).tobytes()).hexdigest()[:12]


def record(name, backend=None):
    las = laspy.read(FOLDER / name, laz_backend=backend)
    fields = {"position": digest(las.xyz)}
    waveform = ("wavepacket_index", "wavepacket_offset", "wavepacket_size", "return_point_wave_location")
    for field in las.point_format.dimension_names:
        values = np.asarray(las[field])
        if (
            field in ("X", "Y", "Z", "red", "green", "blue", "x_t", "y_t", "z_t", *waveform)
            or not values.any()
        ):
            continue
        if values.ndim > 1:
            fields |= {f"{field}_{k}": digest(column) for k, column in enumerate(values.T)}
        elif field == "scan_angle":
            fields[field] = digest((values * 0.006).astype(np.float32))
        else:
            fields[field.removesuffix("_rank")] = digest(values)
    if "red" in las.point_format.dimension_names:
        colours = np.column_stack([las.red, las.green, las.blue])
        fields["color"] = digest(colours if (colours % 256).any() else colours // 256 * 257)
    expected[name] = " ".join(f"{field}:{value}" for field, value in sorted(fields.items()))


def write(name, las, backend=None):
    las.write(FOLDER / name, laz_backend=backend)
    record(name, backend)


def write_uneven_chunks(name, las, sizes):
    """Chunks that each have their own count of points, as COPC files do."""
    whole = io.BytesIO()
    las.write(whole, do_compress=True, laz_backend=laspy.LazBackend.Lazrs)
    vlr = lazrs.LazVlr.new_for_compression(las.point_format.id, 0, True)
    (start,) = struct.unpack_from("<I", whole.getvalue(), 96)
    with open(FOLDER / name, "wb") as file:
        file.write(whole.getvalue()[: start - len(vlr.record_data())] + vlr.record_data())
        compressor = lazrs.LasZipCompressor(file, vlr)
        compressor.compress_chunks([part.tobytes() for part in np.split(las.points.array, np.cumsum(sizes))])
        compressor.done()
    record(name)


EXTRAS = [
    laspy.ExtraBytesParams("echo", "uint8"),
    laspy.ExtraBytesParams("range", "int32", scales=np.array([0.01]), offsets=np.array([5.0])),
    laspy.ExtraBytesParams("weight", "float64"),
    laspy.ExtraBytesParams("tilt", "3f4"),
]

for point_format in range(11):
    write(f"format-{point_format}.las", scan(point_format, 8))
    for maker, backend in BACKENDS.items():
        write(f"format-{point_format}-{maker}.laz", scan(point_format, 100), backend)
for point_format in (3, 7):
    write(
        f"extras-{point_format}.laz", scan(point_format, 40, version="1.4", extras=EXTRAS), BACKENDS["laszip"]
    )
    write(f"chunks-{point_format}.laz", grid(point_format, 110_000), BACKENDS["laszip"])
    write(f"one-point-{point_format}.laz", scan(point_format, 1), BACKENDS["lazrs"])
write("version-1.5.laz", scan(8, 100, version="1.5"), BACKENDS["laszip"])
write_uneven_chunks("uneven-chunks.laz", scan(7, 60), [20, 1, 9])

for name, point_format, system in [
    ("metres-keys", 0, "EPSG:25832"),
    ("metres", 6, "EPSG:25832"),
    ("feet", 6, "EPSG:2222"),
    ("survey-feet", 6, "EPSG:2263"),
    ("feet-and-metres", 6, "EPSG:2222+5703"),
    ("degrees", 6, "EPSG:4326"),
    ("degrees-keys", 0, "EPSG:4326"),
]:
    las = scan(point_format, 2)
    las.header.add_crs(pyproj.CRS(system))
    las.write(FOLDER / f"unit-{name}.las")

(FOLDER / "las.json").write_text(json.dumps(expected, indent=2) + "\n")
