// Finds the GPUs without starting any: a context takes hundreds of megabytes from a card that may be busy.
#include <dlfcn.h>

#include <optional>

#include "core/registry.hpp"
#include "exec/cuda/context.hpp"

namespace meshlens::cuda {
namespace {

/// The driver's management library, which alone can tell a card's free memory without a context on it.
class ManagementLibrary {
 public:
  ManagementLibrary() : library_(dlopen("libnvidia-ml.so.1", RTLD_LAZY)), started_(call("nvmlInit_v2")) {}
  ~ManagementLibrary() {
    if (started_) call("nvmlShutdown");
  }

  std::optional<uint64_t> freeMemory(int index) const {
    char busId[32];
    void* device = nullptr;
    struct {
      unsigned long long total, free, used;
    } memory;
    const bool known = started_ && cudaDeviceGetPCIBusId(busId, sizeof busId, index) == cudaSuccess &&
                       call("nvmlDeviceGetHandleByPciBusId_v2", &busId[0], &device) &&
                       call("nvmlDeviceGetMemoryInfo", device, &memory);
    return known ? std::optional<uint64_t>(memory.free) : std::nullopt;
  }

 private:
  template <class... Arguments>
  bool call(const char* name, Arguments... arguments) const {
    void* function = library_ ? dlsym(library_, name) : nullptr;
    return function && reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
  }

  void* library_;
  bool started_;
};

std::string whyNoDevices(cudaError_t status) {
  int version = 0;
  cudaDriverGetVersion(&version);
  if (version == 0) return "No NVIDIA driver was found.";
  if (status == cudaErrorInsufficientDriver) {
    return "CUDA needs NVIDIA driver 525 or later, and this machine's supports only CUDA " +
           std::to_string(version / 1000) + "." + std::to_string(version % 1000 / 10) + ".";
  }
  if (status != cudaErrorNoDevice)
    return std::string("CUDA could not start: ") + cudaGetErrorString(status) + ".";
  return getenv("CUDA_VISIBLE_DEVICES") ? "CUDA_VISIBLE_DEVICES names no GPU." : "No NVIDIA GPU was found.";
}

Value describe(int index, const ManagementLibrary& management) {
  cudaDeviceProp device;
  check(cudaGetDeviceProperties(&device, index));
  int watchdog = 0;
  check(cudaDeviceGetAttribute(&watchdog, cudaDevAttrKernelExecTimeout, index));
  const auto free = management.freeMemory(index);
  return record({
      {"index", index},
      {"name", &device.name[0]},
      {"computeCapability", std::to_string(device.major) + "." + std::to_string(device.minor)},
      {"memory", device.totalGlobalMem},
      {"freeMemory", free ? Value(*free) : Value()},
      {"problem", nullptr},
      {"limits", record({{"multiprocessors", device.multiProcessorCount},
                         {"threadsPerBlock", device.maxThreadsPerBlock},
                         {"blocksPerLaunch", device.maxGridSize[0]},
                         {"sharedMemoryPerBlock", device.sharedMemPerBlock},
                         {"watchdog", watchdog != 0}})},
  });
}

const HostOperation driver("findDriver", [](Job&, const Value&) {
  int version = 0;
  cudaDriverGetVersion(&version);
  return record({{"found", version > 0}});
});

const HostOperation list("listDevices", [](Job&, const Value&) {
  int count = 0;
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status != cudaSuccess) return record({{"devices", Value::List()}, {"problem", whyNoDevices(status)}});
  const ManagementLibrary management;
  Value::List devices;
  for (int index = 0; index < count; ++index) devices.push_back(describe(index, management));
  return record({{"devices", devices}, {"problem", nullptr}});
});

const HostOperation start("startDevice", [](Job&, const Value& params) {
  startDevice(params["index"].count());
  return record({});
});

const HostOperation trim("trimDevice", [](Job&, const Value&) {
  trimDevice();
  return record({});
});

const HostOperation stop("stopDevice", [](Job&, const Value&) {
  stopDevice();
  return record({});
});

}  // namespace
}  // namespace meshlens::cuda
