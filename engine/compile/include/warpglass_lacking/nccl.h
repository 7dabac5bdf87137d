#pragma once
#pragma message "Warpglass does not have NCCL, and declares only a few of its names"
#include <cuda_runtime_api.h>
#include <library_types.h>
#ifdef __cplusplus
extern "C" {
#endif

typedef struct ncclComm* ncclComm_t;
typedef enum { ncclSuccess = 0 } ncclResult_t;
ncclResult_t ncclCommInitAll(ncclComm_t* communicators, int count, const int* devices);
ncclResult_t ncclCommDestroy(ncclComm_t communicator);
const char* ncclGetErrorString(ncclResult_t result);

#ifdef __cplusplus
}
#endif
