import numpy as np
from numba import cuda, float32, vectorize
from numba.cuda.random import create_xoroshiro128p_states, xoroshiro128p_uniform_float32


@vectorize(["float32(float32, float32)"], target="cuda")
def plus(x, y):
    return x + y


@cuda.jit
def keep_evens(kept, count, a, states):
    i = cuda.grid(1)
    window = cuda.local.array(2, float32)
    ring = cuda.shared.array(0, float32)
    ring[i] = a[i]
    cuda.atomic.compare_and_swap(count, 99, 0)
    cuda.syncthreads()
    for k in range(2):
        window[k] = ring[i - k]  # -1 is the last element.
    if i % 2 == 0 and xoroshiro128p_uniform_float32(states, i) <= 1:
        kept[cuda.atomic.add(count, 0, 1)] = window[0] + window[1]


a = np.arange(100, dtype=np.float32)
print(plus(a, a)[-1], cuda.reduce(lambda x, y: x + y)(a))
kept, count = cuda.device_array(8, np.float32), np.zeros(1, np.int32)
states = create_xoroshiro128p_states(8, seed=1)
keep_evens[1, 8, 0, 32](kept, count, a, states)
print(np.sort(kept.copy_to_host()[: count[0]]))
keep_evens[1, 8, 0, 32](kept, cuda.to_device(np.zeros(1, np.int32)), cuda.to_device(a), states)
cuda.close()
