#pragma once
#pragma GCC system_header
#include "cudnn_graph.h"
