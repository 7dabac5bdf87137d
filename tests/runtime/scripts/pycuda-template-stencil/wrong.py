import numpy as np
import pycuda.autoinit
import pycuda.driver as cuda
from pycuda.compiler import SourceModule

module = SourceModule(
    """
    __global__ void smooth(float* out, const float* in) {
        int i = threadIdx.x;
        if (i < %(n)d)
            out[i] = (in[i - 1] + in[i]) / 2;
    }
    """
    % {"n": 5}
)
out = np.zeros(5, np.float32)
module.get_function("smooth")(cuda.InOut(out), cuda.In(np.arange(5, dtype=np.float32)), block=(32, 1, 1))
print(out)
