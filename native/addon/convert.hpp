// Values to and from JavaScript. Main thread only.
#pragma once

#include <napi.h>

#include <map>

#include "core/job.hpp"
#include "core/value.hpp"

namespace meshlens {

/// The meshes that JavaScript holds by number.
class MeshTable {
 public:
  uint64_t add(MeshRef mesh) {
    meshes_.emplace(++lastId_, std::move(mesh));
    return lastId_;
  }
  /// Throws a `usage` Error for a mesh that is gone.
  MeshRef at(uint64_t id) const;
  void erase(uint64_t id) { meshes_.erase(id); }
  const auto& all() const { return meshes_; }

 private:
  std::map<uint64_t, MeshRef> meshes_;
  uint64_t lastId_ = 0;
};

/// Numbers in the top-level fields `mesh` and `other` become meshes.
Value paramsFromJs(Napi::Value params, const MeshTable& meshes);

/// Computes what describing the value's meshes will need, so that the main thread need not.
void prepareForJs(const Job& job, const Value& value);

/// Meshes enter the table, and become MeshInfo.
Napi::Value toJs(Napi::Env env, const Value& value, MeshTable& meshes);

}  // namespace meshlens
