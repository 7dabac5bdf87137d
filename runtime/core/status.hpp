#pragma once

namespace wg::runtime {

/// How a call ends. The numbers are those of CUDA's runtime API, which the driver API shares from 100 up. An API may
/// fail with further numbers of its own.
enum class Status : int {
  Success = 0,
  InvalidValue = 1,
  OutOfMemory = 2,
  InvalidPitch = 12,
  InvalidSymbol = 13,
  InvalidDevice = 101,
  NoKernelImageForDevice = 209,
  PeerAccessUnsupported = 217,
  InvalidHandle = 400,
  IllegalState = 401,
  NotReady = 600,
  IllegalAddress = 700,
  LaunchOutOfResources = 701,
  PeerAccessAlreadyEnabled = 704,
  PeerAccessNotEnabled = 705,
  Assert = 710,
  HostMemoryAlreadyRegistered = 712,
  HostMemoryNotRegistered = 713,
  MisalignedAddress = 716,
  LaunchFailure = 719,
  CooperativeLaunchTooLarge = 720,
  NotSupported = 801,
  StreamCaptureUnsupported = 900,
  StreamCaptureInvalidated = 901,
  StreamCaptureMerge = 902,
  StreamCaptureUnmatched = 903,
  StreamCaptureUnjoined = 904,
  StreamCaptureIsolation = 905,
  StreamCaptureImplicit = 906,
  CapturedEvent = 907,
  StreamCaptureWrongThread = 908,
  GraphUpdateFailure = 910,
  InvalidClusterSize = 912,
};

}  // namespace wg::runtime
