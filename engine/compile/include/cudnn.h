/* cuDNN, declared from its documentation. A program stops, with the name and line, at a function that Warpglass lacks. */
#pragma once
#pragma GCC system_header
#define CUDNN_H_ /* Programs look for it. */
#include <cuda_runtime_api.h>

#include "cudnn_adv.h"
#include "cudnn_cnn.h"
