#include "core/registry.hpp"

#include <map>

namespace meshlens {
namespace {

auto& operations() {
  static std::map<std::pair<std::string, Backend>, Runner> byName;
  return byName;
}

}  // namespace

HostOperation::HostOperation(std::string name, Runner runner, Backend backend) {
  operations().emplace(std::pair(std::move(name), backend), std::move(runner));
}

const Runner* findOperation(const std::string& name, Backend backend) {
  const auto found = operations().find({name, backend});
  return found == operations().end() ? nullptr : &found->second;
}

}  // namespace meshlens
