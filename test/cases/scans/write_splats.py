"""Has PlayCanvas's splat-transform, which must be on the PATH, compress 270 splats and unpack them again."""

import subprocess
import tempfile
from pathlib import Path

import numpy as np

FOLDER = Path(__file__).parent
COUNTS = {"f_dc": 3, "f_rest": 9, "scale": 3, "rot": 4}
NAMES = ["x", "y", "z", "opacity", *(f"{name}_{k}" for name, count in COUNTS.items() for k in range(count))]
values = np.random.default_rng(1).normal(size=(270, len(NAMES))).astype("<f4")
header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(values)}"]
header += [*(f"property float {name}" for name in NAMES), "end_header", ""]

with tempfile.TemporaryDirectory() as scratch:
    source, packed = Path(scratch, "splats.ply"), FOLDER / "splats.compressed.ply"
    source.write_bytes("\n".join(header).encode() + values.tobytes())
    subprocess.run(["splat-transform", "-w", source, packed], check=True)
    subprocess.run(["splat-transform", "-w", packed, FOLDER / "splats-unpacked.ply"], check=True)
