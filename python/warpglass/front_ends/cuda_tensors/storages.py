"""Keeps a tensor's storage and its copy in device memory alike, and follows the elements that nothing has written."""

from __future__ import annotations

import ctypes
import itertools
import weakref
from collections.abc import Iterator
from typing import Any

from warpglass.front_ends import libcuda


class Storage:
    """What is known of one PyTorch storage. It lives as long as that does."""

    def __init__(self, data: Any) -> None:
        self._data = weakref.ref(data)
        self.is_cuda = False
        self.is_pinned = False
        self.is_blank = False  # It is from torch.empty, and nothing has touched it since.
        self.has_gaps = False  # The runtime has marked bytes of it as unwritten.
        self._is_changed = False
        self._address = 0
        self._host = 0
        self._size = 0

    def __del__(self) -> None:
        self._release()

    def address(self) -> int:
        """Of its copy in device memory, which may be out of date. 0 if it is empty."""
        self._follow_data()
        if not self._address and self._size:
            while _unused:
                libcuda.call("cuMemFree_v2", ctypes.c_uint64(_unused.pop()))
            address = ctypes.c_uint64()
            libcuda.call("cuMemAlloc_v2", ctypes.byref(address), ctypes.c_size_t(self._size))
            self._address, self._is_changed = address.value, True
        return self._address

    def upload(self) -> None:
        if self.address() and not self.is_blank and (self._is_changed or self._differs()):
            libcuda.call("cuMemcpyHtoD_v2", ctypes.c_uint64(self._address), *self._host_range())
        self._is_changed = False

    def download(self, advice: str) -> None:
        if self._address and (self.is_blank or self.has_gaps or self._differs()):
            device = ctypes.c_uint64(self._address)
            self.has_gaps = bool(libcuda.ask("__warpglassDownload", device, *self._host_range(), advice.encode()))
        self.is_blank = False

    def see_read(self, tensor: Any) -> None:
        """Reports it if an element of `tensor` is a kernel's output that nothing wrote."""
        if self.has_gaps:
            for start, size in _runs(tensor):
                libcuda.ask("__warpglassUse", start, size)

    def see_write(self, tensor: Any) -> None:
        self.is_blank, self._is_changed = False, True
        if self.has_gaps:
            for start, size in _runs(tensor):
                libcuda.ask("__warpglassOverwrite", start, size)

    def see_move(self, target: Any, source: Any) -> None:
        """`target`, of this storage, has just been given the bytes of `source`. Both are contiguous."""
        self._follow_data()
        self.has_gaps = True
        libcuda.ask("__warpglassMove", ctypes.c_void_p(host_address(source)), *next(_runs(target)))

    def _follow_data(self) -> None:
        data: Any = self._data()
        if (data.data_ptr(), data.nbytes()) != (self._host, self._size):  # As after resize_.
            self._release()
            self._host, self._size = data.data_ptr(), data.nbytes()

    def _host_range(self) -> tuple[ctypes.c_void_p, ctypes.c_size_t]:
        return ctypes.c_void_p(self._host), ctypes.c_size_t(self._size)

    def _differs(self) -> bool:
        return bool(libcuda.ask("__warpglassDiffers", ctypes.c_uint64(self._address), *self._host_range()))

    def _release(self) -> None:
        if self.has_gaps:
            libcuda.ask("__warpglassOverwrite", *self._host_range())
        if self._address:
            _unused.append(self._address)
        self._address, self.has_gaps = 0, False


# A storage can die in the middle of a CUDA call, so its device memory is freed before the next allocation.
_unused: list[int] = []
# Those whose device address the script has asked for. It may have put that in a table for any kernel to follow.
_exposed: weakref.WeakSet[Storage] = weakref.WeakSet()


def known_storage(tensor: Any) -> Storage | None:
    import torch

    with torch._C.DisableTorchFunction():
        if not torch._C._has_storage(tensor):
            return None
        storage: Storage | None = getattr(tensor.untyped_storage(), "_warpglass", None)
    return storage


def storage_of(tensor: Any) -> Storage:
    import torch

    with torch._C.DisableTorchFunction():
        data = tensor.untyped_storage()
    if not hasattr(data, "_warpglass"):
        data._warpglass = Storage(data)
    storage: Storage = data._warpglass
    return storage


def is_cuda(tensor: Any) -> bool:
    storage = known_storage(tensor)
    return storage is not None and storage.is_cuda


def host_address(tensor: Any) -> int:
    import torch

    with torch._C.DisableTorchFunction():
        return int(tensor.data_ptr())


def device_address(tensor: Any) -> int:
    return int(storage_of(tensor).address() + tensor.storage_offset() * tensor.element_size())


def expose(tensor: Any) -> int:
    """Its device address, for the script itself."""
    _exposed.add(storage_of(tensor))
    return device_address(tensor)


class Visit:
    """The tensors that go to the device for some launches: `with Visit() as visit: launch(visit.pointer(tensor))`."""

    def __init__(self, advice: str = "") -> None:
        """`advice` replaces the usual one, if the script goes on to use elements that nothing wrote."""
        self._advice = advice
        self._storages = dict.fromkeys(_exposed)
        for storage in self._storages:
            storage.upload()

    def pointer(self, tensor: Any, name: str = "") -> int:
        """The device address of its first element. Views of one storage share one allocation."""
        storage = storage_of(tensor)
        if storage not in self._storages:
            self._storages[storage] = None
            storage.upload()
            libcuda.ask("__warpglassNameAllocation", ctypes.c_uint64(storage.address()), name.encode())
        return device_address(tensor)

    def close(self) -> None:
        """Waits for the device, and brings back what has changed. Raises `libcuda.CudaError` if a kernel has failed."""
        storages, self._storages = self._storages, {}
        libcuda.call("cuCtxSynchronize")
        for storage in storages:
            storage.download(self._advice)

    def __enter__(self) -> Visit:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is None:
            self.close()


def _runs(tensor: Any) -> Iterator[tuple[ctypes.c_void_p, ctypes.c_size_t]]:
    """The stretches of memory that hold its elements."""
    if tensor.numel() == 0:
        return
    size = tensor.element_size()
    offsets = []
    for stride, extent in sorted(zip(tensor.stride(), tensor.shape, strict=True)):
        step = stride * tensor.element_size()
        if step == size:
            size *= extent
        elif step:
            offsets.append(range(0, step * extent, step))
    first = host_address(tensor)
    for parts in itertools.product(*offsets):
        yield ctypes.c_void_p(first + sum(parts)), ctypes.c_size_t(size)
