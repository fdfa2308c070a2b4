#pragma once

#include <memory>
#include <typeindex>
#include <vector>

#include "core/registry.hpp"

namespace meshlens {

/// What has been computed from a mesh, by type. Any of it can be dropped between jobs and made again.
class DerivedCache {
 public:
  DerivedCache() = default;
  /// A mesh is copied in order to be changed, so the copy starts with nothing.
  DerivedCache(const DerivedCache&) {}
  DerivedCache& operator=(const DerivedCache&) {
    entries_.clear();
    return *this;
  }

  template <class T, class Make>
  const T& get(Backend where, const Make& make) {
    for (const Entry& entry : entries_) {
      if (entry.type == typeid(T)) return *static_cast<const T*>(entry.value.get());
    }
    const auto made = std::make_shared<const T>(make());
    entries_.push_back({typeid(T), where, made});
    return *made;
  }

  void drop(Backend where) {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.where == where; });
  }

 private:
  struct Entry {
    std::type_index type;
    Backend where;
    std::shared_ptr<const void> value;
  };
  std::vector<Entry> entries_;
};

}  // namespace meshlens
