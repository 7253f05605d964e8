"""Ask NVIDIA's driver for a GPU, which is far cheaper than loading CUDA's libraries to find out."""

import ctypes
import sys


def why_no_gpu() -> str | None:
    try:
        driver = ctypes.CDLL("nvcuda.dll" if sys.platform == "win32" else "libcuda.so.1")
    except OSError:
        return "no NVIDIA driver is installed"
    count = ctypes.c_int()
    if status := driver.cuInit(0) or driver.cuDeviceGetCount(ctypes.byref(count)):
        return f"the NVIDIA driver finds no usable GPU (CUDA error {status})"
    return None if count.value else "the NVIDIA driver finds no GPU"
