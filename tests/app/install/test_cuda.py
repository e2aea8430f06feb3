import hashlib
import io
import zipfile

from app.install import cuda
from app.install.download import Remote
from tests.support.scripted import FileHost
from voice import gpu


def test_the_libraries_are_offered_beside_a_gpu_until_they_are_unpacked(tmp_path, monkeypatch):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as wheel:
        for name in (*gpu.LIBRARIES, "other.so"):
            wheel.writestr(f"nvidia/cublas/lib/{name}", name)
    monkeypatch.setattr(gpu, "is_there", lambda: True)
    monkeypatch.setattr("ctypes.util.find_library", lambda _: "libcublas.so.11")
    assert cuda.is_lacking(tmp_path)
    with FileHost() as host:
        data = host.files["/a.whl"] = packed.getvalue()
        monkeypatch.setattr(
            cuda, "WHEEL", Remote(f"{host.url}/a.whl", "a.whl", len(data), hashlib.sha256(data).hexdigest())
        )
        cuda.fetch(tmp_path, lambda _: None)
    assert {each.name for each in cuda.folder_in(tmp_path).iterdir()} == set(gpu.LIBRARIES)
    assert not cuda.is_lacking(tmp_path)
