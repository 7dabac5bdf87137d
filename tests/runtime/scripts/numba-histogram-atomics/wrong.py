import numpy as np
from numba import cuda


@cuda.jit
def count(bins, points):
    i = cuda.grid(1)
    if i < points.size:
        bins[points[i].y, points[i].x] += 1


points = np.zeros(300, np.dtype([("x", np.int32), ("y", np.int32)], align=True))
points["x"], points["y"] = np.arange(300) % 3, np.arange(300) % 2
bins = np.zeros((2, 3), np.int32, order="F")
count[3, 128](bins, points)
print(bins.tolist())
