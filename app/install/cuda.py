"""NVIDIA's cuBLAS, which Whisper needs on a GPU, and which the driver doesn't bring."""

import ctypes.util
import shutil
import zipfile
from pathlib import Path

from app.install.download import Progress, Remote, Report, exclusively, fetch_all, size_text
from voice import gpu

_NAME = "nvidia_cublas_cu12-12.9.3.13-py3-none-manylinux_2_27_x86_64.whl"
WHEEL = Remote(
    "https://files.pythonhosted.org/packages/7b/ea/9b6c36aef90766eebb4763aded157039e797ae9789c9c216e960d1d3cd47/"
    + _NAME,
    _NAME,
    581_217_458,
    "d7d51055f161b317c7105ddaae90e71eda059026074ffef93cf7cde2886bfe72",
)
OFFER = (
    "Whisper can run on this computer's NVIDIA GPU. That needs NVIDIA's cuBLAS library "
    f"({size_text(WHEEL.size)}), which comes under NVIDIA's own licence."
)
_LABEL = "NVIDIA's cuBLAS"


def folder_in(cache: Path) -> Path:
    """It exists only once the libraries in it are whole."""
    return cache / "cuda"


def is_lacking(cache: Path) -> bool:
    """Whether there is a GPU that only this download keeps Whisper from using. This blocks."""
    return (
        gpu.is_there() and not folder_in(cache).exists() and ctypes.util.find_library("cublas") != gpu.LIBRARIES[-1]
    )


def fetch(cache: Path, report: Report) -> None:
    folder, unfinished = folder_in(cache), cache / "cuda.part"
    with exclusively(folder, _LABEL, report):
        if folder.exists():
            return
        fetch_all([WHEEL], unfinished, _LABEL, report)
        report(Progress(f"Unpacking {_LABEL}"))
        with zipfile.ZipFile(unfinished / WHEEL.name) as wheel:
            for name in gpu.LIBRARIES:
                with wheel.open(f"nvidia/cublas/lib/{name}") as packed, (unfinished / name).open("wb") as file:
                    shutil.copyfileobj(packed, file)
        (unfinished / WHEEL.name).unlink()
        unfinished.rename(folder)
