#pragma once

#include <cblas.h>

namespace wg::runtime::cublas {

/// Keeps OpenBLAS to one thread while it lives. On small work, its threads would mostly spin and wait for each other.
class OneThread {
 public:
  OneThread() { openblas_set_num_threads(1); }
  OneThread(const OneThread&) = delete;
  OneThread& operator=(const OneThread&) = delete;
  ~OneThread() { openblas_set_num_threads(before_); }

 private:
  int before_ = openblas_get_num_threads();
};

}  // namespace wg::runtime::cublas
