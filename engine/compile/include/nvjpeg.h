/* Warpglass has no nvJPEG. Where the toolkit lacks it too, this declares what programs use to start and to check it. */
#pragma GCC system_header
#if __has_include_next(<nvjpeg.h>)
#include_next <nvjpeg.h>
#else
#include "warpglass_lacking/nvjpeg.h"
#endif
