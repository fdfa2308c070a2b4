// Gmsh's MSH files, versions 2, 4.0 and 4.1: sections from $Name to $EndName, in text or binary. Nodes and
// elements are known by tags, which may have gaps and come in any order.
#pragma once

#include <unordered_map>

#include "io/cells/cell_mesh.hpp"
#include "io/cells/cursor.hpp"

namespace meshlens::io {

class TagIndex {
 public:
  /// Tags below `dense` are kept in an array.
  explicit TagIndex(uint64_t dense) : dense_(dense) {}

  /// kNone for an unknown tag.
  Index find(uint64_t tag) const {
    if (tag < dense_) return tag < low_.size() ? low_[tag] : kNone;
    const auto found = high_.find(tag);
    return found == high_.end() ? kNone : found->second;
  }
  void set(uint64_t tag, Index index) {
    if (tag < dense_ && tag >= low_.size()) low_.resize(min(2 * tag + 1, dense_), kNone);
    (tag < dense_ ? low_[tag] : high_[tag]) = index;
  }

 private:
  uint64_t dense_;
  std::vector<Index> low_;
  std::unordered_map<uint64_t, Index> high_;
};

/// The rest of a line, without its quotation marks.
std::string readQuotedName(Cursor& cursor);

/// The fields of $NodeData and $ElementData. Gmsh calls one a view, and writes a section for each of its time
/// steps and partitions.
class MshViews {
 public:
  /// Reads a section's header, and notes where its values are.
  void note(Cursor& cursor, bool onCells);
  /// Reads the last step of each view. What it gives no value has NaN.
  void addTo(Job& job, Cursor& cursor, CellMesh& cells, const TagIndex& nodeTags,
             const TagIndex& elementTags) const;

 private:
  struct View {
    std::string name;
    bool onCells;
    uint64_t width;
    uint64_t step;
    bool hasOtherSteps = false;
    /// Where rows start, and how many.
    std::vector<std::pair<const char*, uint64_t>> blocks;
  };
  std::vector<View> views_;
};

}  // namespace meshlens::io
