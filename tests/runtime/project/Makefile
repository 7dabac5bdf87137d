CUDA_PATH = /cluster/apps/cuda/9.0
NVCC = /usr/local/cuda-10.2/bin/nvcc -gencode arch=compute_35,code=sm_35

homework: main.o libkernels.so
	$(CXX) -o $@ main.o -L. -lkernels -Wl,-rpath,'$$ORIGIN' -L/usr/local/cuda/lib64 -lcudart_static -lcusparse -lcuda

main.o: main.cpp $(CUDA_PATH)/include/cuda_runtime.h
	$(CXX) -g -c $< -I$(CUDA_PATH)/include

libkernels.so: kernels.cu
	$(NVCC) -G -shared -Xcompiler -fPIC $< -o $@
