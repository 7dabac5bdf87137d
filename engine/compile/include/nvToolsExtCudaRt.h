/* CUDA 13 has removed this header in favour of the one that it includes here. */
#pragma once
#include "nvtx3/nvToolsExtCudaRt.h"
