import numpy as np
from numba import cuda


@cuda.jit
def add_one(a):
    a[cuda.grid(1)] += 1


a = cuda.to_device(np.zeros(64, np.int32))
first, second, done = cuda.stream(), cuda.stream(), cuda.event()
add_one[2, 32, first](a)
done.record(first)
done.wait(second)
add_one[2, 32, second](a)
cuda.synchronize()
print(a.copy_to_host().sum())
