#include "io/assembly.hpp"
#include "io/msh/msh.hpp"

namespace meshlens::io {

std::string readQuotedName(Cursor& cursor) {
  std::string_view name = cursor.rest();
  if (name.size() >= 2 && name.front() == '"' && name.back() == '"') name = name.substr(1, name.size() - 2);
  return std::string(name);
}

void MshViews::note(Cursor& cursor, bool onCells) {
  View view{"", onCells};
  for (Index k = 0, count = cursor.size("tags"); k < count; ++k) {
    const std::string tag = readQuotedName(cursor.next());
    if (k == 0) view.name = tag;
  }
  for (Index left = cursor.size("tags"); left > 0; --left) cursor.next().word();
  const Index wholeTags = cursor.size("tags");
  if (wholeTags < 3)
    cursor.fail("a field must give its time step, and its numbers of components and of values");
  view.step = cursor.next().count();
  view.width = cursor.size("components");
  const Index rows = cursor.size("values");
  for (Index k = 3; k < wholeTags; ++k) cursor.next().word();
  cursor.startData();

  auto known = std::ranges::find_if(views_, [&](const View& other) {
    return other.name == view.name && other.onCells == onCells && other.width == view.width;
  });
  if (known == views_.end()) {
    if (views_.size() == kMaxDeclarations)
      refuse("has fields past the limit of " + formatCount(kMaxDeclarations));
    known = views_.insert(known, view);
  }
  known->hasOtherSteps |= view.step != known->step;
  if (view.step > known->step) known->step = view.step, known->blocks.clear();
  if (view.step == known->step) known->blocks.emplace_back(cursor.at, rows);
}

void MshViews::addTo(Job& job, Cursor& cursor, CellMesh& cells, const TagIndex& nodeTags,
                     const TagIndex& elementTags) const {
  // A view that lists one row still takes memory for all. Full ones have fewer values than the file has
  // bytes.
  uint64_t room = 4 * cursor.text.offsetOf(cursor.text.end());
  for (const View& view : views_) {
    // One that is left without values is named in a warning.
    cells.arrays.push_back({view.name, view.onCells, view.width, {}, DataArray::Role::scalars});
    const uint64_t count = (view.onCells ? cells.cellCount() : cells.points.size()) * view.width;
    if (view.width > kMostComponents || count > room) continue;
    room -= count;
    cursor.section = io::quoted(view.name);
    const Array<double> values(count, NAN);
    uint64_t strays = 0;
    for (const auto& [start, rows] : view.blocks) {
      cursor.at = start;
      // In version 4.0, meshio counts elements from 0, which Gmsh never does, and their values from 1.
      const bool isShifted = view.onCells && rows == cells.cellCount() && elementTags.find(0) != kNone &&
                             elementTags.find(rows) == kNone && cursor.whole<uint32_t>() == 1;
      cursor.at = start;
      for (uint64_t row = 0; row < rows; ++row) {
        if (row % kLightBlock == 0) job.throwIfCancelled();
        const Index index =
            (view.onCells ? elementTags : nodeTags).find(cursor.whole<uint32_t>() - isShifted);
        strays += index == kNone;
        for (size_t k = 0; k < view.width; ++k) {
          const double value = cursor.number();
          if (index != kNone) values[index * view.width + k] = value;
        }
      }
      if (!cursor.accept(view.onCells ? "$endelementdata" : "$endnodedata"))
        cursor.next().failExpecting("the end of " + cursor.section + ", after " + counted(rows, "row"));
    }
    cells.arrays.back().values.bytes = values.as<uint8_t>();
    if (view.hasOtherSteps)
      job.warn("Of the time steps of " + cursor.section + ", only the last, " + std::to_string(view.step) +
               ", is read.");
    if (strays > 0) {
      job.warn("Left out " + counted(strays, "value") + " of " + cursor.section + " for " +
               (view.onCells ? "elements" : "nodes") + " that the file lacks.");
    }
  }
}

}  // namespace meshlens::io
