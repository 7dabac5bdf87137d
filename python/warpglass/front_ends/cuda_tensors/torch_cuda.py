"""The part of `torch.cuda` that scripts use around their kernels. Each launch has ended when it returns."""

from __future__ import annotations

import contextlib
import types
from typing import Any

from warpglass.front_ends import libcuda
from warpglass.front_ends.cuda_tensors import clock
from warpglass.front_ends.libcuda import Attribute


def _nothing(*_: Any, **__: Any) -> None:
    pass


class Stream(contextlib.nullcontext[None]):
    cuda_stream = 0
    synchronize = wait_stream = wait_event = _nothing

    def __init__(self, *_: Any, **__: Any) -> None:
        super().__init__()

    def query(self) -> bool:
        return True

    def record_event(self, event: Event | None = None) -> Event:
        event = event or Event()
        event.record()
        return event


class Device(contextlib.nullcontext[None]):
    def __init__(self, device: Any) -> None:
        super().__init__()
        self.idx = 0


class Event:
    synchronize = wait = _nothing

    def __init__(self, *_: Any, **__: Any) -> None:
        self._reading: clock.Reading | None = None

    def record(self, stream: Stream | None = None) -> None:
        self._reading = clock.read()

    def query(self) -> bool:
        return True

    def elapsed_time(self, end_event: Event) -> float:
        if self._reading is None or end_event._reading is None:
            raise RuntimeError("Both events must be recorded before calculating elapsed time.")
        return end_event._reading.ms_since(self._reading)


def get_device_properties(device: Any = None) -> types.SimpleNamespace:
    major, minor = libcuda.capability()
    return types.SimpleNamespace(
        name=libcuda.device_name(),
        major=major,
        minor=minor,
        total_memory=libcuda.memory()[1],
        multi_processor_count=libcuda.attribute(Attribute.MULTIPROCESSOR_COUNT),
        max_threads_per_multi_processor=libcuda.attribute(Attribute.MAX_THREADS_PER_MULTIPROCESSOR),
        regs_per_multiprocessor=libcuda.attribute(Attribute.MAX_REGISTERS_PER_MULTIPROCESSOR),
        shared_memory_per_block=libcuda.attribute(Attribute.MAX_SHARED_MEMORY_PER_BLOCK),
        shared_memory_per_block_optin=libcuda.attribute(Attribute.MAX_SHARED_MEMORY_PER_BLOCK_OPTIN),
        shared_memory_per_multiprocessor=libcuda.attribute(Attribute.MAX_SHARED_MEMORY_PER_MULTIPROCESSOR),
        L2_cache_size=libcuda.attribute(Attribute.L2_CACHE_SIZE),
        warp_size=libcuda.attribute(Attribute.WARP_SIZE),
    )


def install(torch: Any) -> None:
    stream = Stream()
    generator = torch.Generator

    class AnyDevice(type(generator)):  # type: ignore[misc]
        def __instancecheck__(cls, instance: object) -> bool:
            return isinstance(instance, generator)

        def __call__(cls, device: Any = None) -> Any:
            return generator()

    torch.Generator = AnyDevice("Generator", (generator,), {})
    vars(torch.cuda).update(
        dict.fromkeys(
            ("init", "set_device", "set_stream", "synchronize", "empty_cache", "reset_peak_memory_stats"), _nothing
        ),
        is_available=lambda: True,
        device_count=lambda: 1,
        current_device=lambda: 0,
        device=Device,
        get_device_name=lambda device=None: libcuda.device_name(),
        get_device_capability=lambda device=None: libcuda.capability(),
        get_device_properties=get_device_properties,
        mem_get_info=lambda device=None: libcuda.memory(),
        is_bf16_supported=lambda including_emulation=True: True,
        is_current_stream_capturing=lambda: False,
        get_rng_state=lambda device=None: torch.get_rng_state(),
        set_rng_state=lambda new_state, device=None: torch.set_rng_state(new_state),
        Stream=Stream,
        Event=Event,
        stream=lambda _: contextlib.nullcontext(),
        current_stream=lambda device=None: stream,
        default_stream=lambda device=None: stream,
    )
