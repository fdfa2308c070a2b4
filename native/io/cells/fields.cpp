// A file's arrays as the attributes of its surface.
#include "io/assembly.hpp"
#include "io/cells/cell_faces.hpp"
#include "io/limits.hpp"

namespace meshlens::io {
namespace {

using ArrayRole = DataArray::Role;

/// "normal", "uv", "color" or nothing. meshio keeps no roles, so the usual names count too.
std::string meaningOf(const DataArray& array) {
  const auto named = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [&](std::string_view name) { return isKeyword(array.name, name); });
  };
  if (array.width == 3 && (array.role == ArrayRole::normals || named({"normals"}))) return "normal";
  if (array.width == 2 && (array.role == ArrayRole::uvs || named({"tcoords"}))) return "uv";
  const bool bytesOfColour = array.values.type == NumberType::uint8 &&
                             (array.role == ArrayRole::scalars || named({"rgb", "rgba", "colors"}));
  if ((array.width == 3 || array.width == 4) && (array.role == ArrayRole::colours || bytesOfColour))
    return "color";
  return "";
}

std::string unusedName(const Mesh& mesh, const DataArray& array) {
  const std::string own = array.name.empty() ? "unnamed" : array.name;
  std::string name = own;
  for (int tries = 1; name == "normal" || name == "color" || name == "uv" || mesh.attribute(name); ++tries)
    name = own + (array.onCells ? " (cells" : " (points") + (tries > 1 ? ", " + std::to_string(tries) : "") +
           ")";
  return name;
}

Array<double> valuesAtRows(const Job& job, const DataArray& array, std::span<const Index> rows,
                           std::span<const Index> fallbacks) {
  const size_t width = array.width;
  const Array<double> values(uint64_t{rows.size()} * width);
  parallelBlocks(job, rows.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      for (size_t k = 0; k < width; ++k) {
        const double value = array.values[rows[i] * width + k];
        values[i * width + k] = std::isnan(value) ? array.values[fallbacks[i] * width + k] : value;
      }
    }
  });
  return values;
}

ScalarType storedType(NumberType type, const Array<double>& values) {
  if (type <= NumberType::float64) return static_cast<ScalarType>(type);
  const bool fits = std::ranges::all_of(values, [](double value) { return std::fabs(value) <= INT32_MAX; });
  return fits ? ScalarType::int32 : ScalarType::float64;
}

Array<float> rgbaOf(const DataArray& array, const Array<double>& values) {
  const double full = array.values.type == NumberType::uint8 ? 255 : 1;
  const Array<float> colours(values.size() / array.width * 4, 1);
  for (size_t i = 0; i < values.size(); ++i)
    colours[i / array.width * 4 + i % array.width] = values[i] > 0 ? min(values[i] / full, 1.0) : 0;
  return colours;
}

void warnOfArrays(Job& job, const std::vector<std::string>& names, const std::string& reason) {
  constexpr size_t kMostNamed = 5;
  if (names.empty()) return;
  std::string list;
  for (size_t k = 0; k < min(names.size(), kMostNamed); ++k)
    list += (k > 0 ? ", " : "") + io::quoted(names[k]);
  if (names.size() > kMostNamed) list += " and " + formatCount(names.size() - kMostNamed) + " more";
  job.warn("Left out " + reason + ": " + list + ".");
}

}  // namespace

void addFields(Job& job, const CellMesh& cells, const CellFaces& faces, const Array<Index>& pointRows,
               Reading& reading) {
  if (cells.arrays.size() > kMaxDeclarations)
    refuse("has " + counted(cells.arrays.size(), "field") + ", past the limit of " +
           formatCount(kMaxDeclarations));
  Mesh& mesh = reading.mesh;
  std::vector<std::string> unread = cells.unread, tooWide, faceless;
  ArrayRole shownAs = ArrayRole::none;
  for (const DataArray& array : cells.arrays) {
    const uint64_t rows = array.onCells ? cells.cellCount() : cells.points.size();
    auto* leftOut = array.width > kMostComponents                                   ? &tooWide
                    : array.width == 0 || array.values.size() != rows * array.width ? &unread
                    : array.onCells && faces.sizes.empty()                          ? &faceless
                                                                                    : nullptr;
    if (leftOut) {
      leftOut->push_back(array.name);
      continue;
    }
    const Array<double> values = array.onCells ? valuesAtRows(job, array, faces.cells, faces.fallbacks)
                                               : valuesAtRows(job, array, pointRows, pointRows);
    const Domain domain = array.onCells ? Domain::face : Domain::vertex;
    std::string meaning = meaningOf(array);
    if (mesh.attribute(meaning)) meaning.clear();
    if (meaning == "color") {
      mesh.attributes.push_back({meaning, domain, 4, rgbaOf(array, values), ScalarType::uint8});
      continue;
    }
    Attribute attribute{meaning, domain, static_cast<int>(array.width), Array<float>(values.size())};
    std::ranges::copy(values, attribute.values.begin());
    if (meaning.empty()) {
      attribute.name = unusedName(mesh, array);
      attribute.stored = storedType(array.values.type, values);
      const auto isKept = [](double value) {
        return static_cast<float>(value) == value || std::isnan(value);
      };
      if (!std::ranges::all_of(values, isKept)) attribute.exact = values;
      const bool isShown = array.role == ArrayRole::scalars
                               ? shownAs != ArrayRole::scalars
                               : array.role == ArrayRole::vectors && shownAs == ArrayRole::none;
      if (isShown) reading.colourBy = attribute.name, shownAs = array.role;
    }
    mesh.attributes.push_back(attribute);
  }
  warnOfArrays(job, unread, "arrays that are not numbers for each point or each cell");
  warnOfArrays(job, tooWide, "fields of more than " + std::to_string(kMostComponents) + " components");
  warnOfArrays(job, faceless, "the fields of cells that have no faces");
}

}  // namespace meshlens::io
