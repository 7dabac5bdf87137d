#pragma once
#pragma message "Warpglass does not have nvJPEG, and declares only a few of its names"
#include <cuda_runtime_api.h>
#include <library_types.h>
#ifdef __cplusplus
extern "C" {
#endif

typedef struct nvjpegHandle* nvjpegHandle_t;
typedef enum { NVJPEG_STATUS_SUCCESS = 0 } nvjpegStatus_t;
nvjpegStatus_t nvjpegCreateSimple(nvjpegHandle_t* handle);
nvjpegStatus_t nvjpegDestroy(nvjpegHandle_t handle);

#ifdef __cplusplus
}
#endif
