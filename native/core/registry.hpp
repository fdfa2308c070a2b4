// Operations enter themselves here by name, so that adding one touches no shared file.
#pragma once

#include "core/job.hpp"
#include "core/value.hpp"

namespace meshlens {

/// `host` operations, such as reading a file, have no kernels and serve both back ends.
enum class Backend { host, cpu, cuda };

using Runner = std::function<Value(Job&, const Value& params)>;

/// const HostOperation read("read", [](Job& job, const Value& params) { ... });
struct HostOperation {
  HostOperation(std::string name, Runner runner, Backend backend = Backend::host);
};

/// Null when the back end has no such operation.
const Runner* findOperation(const std::string& name, Backend backend);

}  // namespace meshlens
