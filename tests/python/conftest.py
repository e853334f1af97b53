import subprocess
from pathlib import Path

import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[2]


@pytest.fixture
def root():
    return ROOT


@pytest.fixture
def arm(tmp_path):
    """The sample: an arm whose upper arm stretches while its elbow bends."""
    path = tmp_path / "arm.glb"
    subprocess.run([ROOT / "build/release/bin/rigor-sample", path], check=True)
    return path


@pytest.fixture(params=[np.float32, np.float64])
def dtype(request):
    return request.param
