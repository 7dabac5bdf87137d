// Two MPI ranks pass device memory to each other. With an argument, rank 1 sends before its kernel has ended.
#include <mpi.h>

#include <cstdio>

__global__ void fill(int* out, int value) { out[threadIdx.x] = value + threadIdx.x; }

int main(int argc, char** argv) {
  MPI_Init(&argc, &argv);
  int rank, devices, *mine, *theirs, seen[4][4];
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  cudaGetDeviceCount(&devices);
  cudaSetDevice(rank);
  cudaMalloc(&mine, 2 * sizeof(int));
  cudaMalloc(&theirs, 4 * sizeof(int));
  cudaMemset(theirs, 0, 4 * sizeof(int));
  fill<<<1, 2>>>(mine, 10 * (rank + 1));
  if (argc == 1 || rank == 0) cudaDeviceSynchronize();
  const auto look = [&](int step) { cudaMemcpy(seen[step], theirs, sizeof seen[0], cudaMemcpyDeviceToHost); };

  MPI_Request requests[2];
  MPI_Isend(mine, 2, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[0]);
  MPI_Irecv(theirs, 4, MPI_INT, 1 - rank, 0, MPI_COMM_WORLD, &requests[1]);
  MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
  look(0);
  MPI_Allgather(mine, 2, MPI_INT, theirs, 2, MPI_INT, MPI_COMM_WORLD);
  look(1);
  MPI_Allreduce(MPI_IN_PLACE, theirs, 4, MPI_INT, MPI_SUM, MPI_COMM_WORLD);
  look(2);
  if (rank == 1) MPI_Send(mine, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);
  if (rank == 0) MPI_Recv(theirs + 2, 2, MPI_INT, 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  look(3);

  if (rank == 0) {
    std::printf("%d devices\n", devices);
    for (const int* row : seen) std::printf("%d %d %d %d\n", row[0], row[1], row[2], row[3]);
  }
  MPI_Finalize();
}
