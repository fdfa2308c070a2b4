// VTK's legacy files, up to version 5.1: sections that each start with a keyword, in text or big-endian
// binary.
#include <charconv>

#include "io/assembly.hpp"
#include "io/cells/cursor.hpp"
#include "io/vtk/structured.hpp"
#include "io/vtk/vtk_cells.hpp"

namespace meshlens::io {
namespace {

/// VTK writes its own indices in 32 bits, and a long as Linux and macOS have it.
constexpr std::pair<std::string_view, NumberType> kLegacyTypes[] = {{"float", NumberType::float32},
                                                                    {"double", NumberType::float64},
                                                                    {"char", NumberType::int8},
                                                                    {"signed_char", NumberType::int8},
                                                                    {"unsigned_char", NumberType::uint8},
                                                                    {"short", NumberType::int16},
                                                                    {"unsigned_short", NumberType::uint16},
                                                                    {"int", NumberType::int32},
                                                                    {"unsigned_int", NumberType::uint32},
                                                                    {"long", NumberType::int64},
                                                                    {"unsigned_long", NumberType::uint64},
                                                                    {"vtkidtype", NumberType::int32},
                                                                    {"vtktypeint8", NumberType::int8},
                                                                    {"vtktypeuint8", NumberType::uint8},
                                                                    {"vtktypeint16", NumberType::int16},
                                                                    {"vtktypeuint16", NumberType::uint16},
                                                                    {"vtktypeint32", NumberType::int32},
                                                                    {"vtktypeuint32", NumberType::uint32},
                                                                    {"vtktypeint64", NumberType::int64},
                                                                    {"vtktypeuint64", NumberType::uint64},
                                                                    {"vtktypefloat32", NumberType::float32},
                                                                    {"vtktypefloat64", NumberType::float64}};

/// The attributes that are declared by a name and a type alone.
struct FixedAttribute {
  std::string_view keyword;
  int width;
  DataArray::Role role = DataArray::Role::none;
};
constexpr FixedAttribute kFixedAttributes[] = {{"vectors", 3, DataArray::Role::vectors},
                                               {"normals", 3, DataArray::Role::normals},
                                               {"tensors", 9},
                                               {"tensors6", 6},
                                               {"global_ids", 1},
                                               {"pedigree_ids", 1},
                                               {"edge_flags", 1}};

constexpr std::string_view kPolyKeywords[] = {"vertices", "lines", "polygons", "triangle_strips"};
constexpr std::string_view kAxisKeywords[] = {"x_coordinates", "y_coordinates", "z_coordinates"};

enum class Dataset { polydata, unstructured, structured, rectilinear, image };
constexpr std::string_view kDatasets[] = {"polydata", "unstructured_grid", "structured_grid",
                                          "rectilinear_grid", "structured_points"};

/// The place of a word among keywords, or their number.
size_t placeOfKeyword(std::string_view word, std::span<const std::string_view> keywords) {
  return std::ranges::find_if(keywords, [&](std::string_view keyword) { return isKeyword(word, keyword); }) -
         keywords.begin();
}

/// Reads past the version and the title, which may be empty or say anything, to the word ASCII or BINARY.
void readVtkHeader(Cursor& cursor) {
  const std::string_view start(cursor.at, cursor.text.end());
  cursor.at += min(start.size() - 1, start.find_first_not_of(" \t\r\n"));
  if (!startsWithKeyword({cursor.at, cursor.text.end()}, "# vtk datafile"))
    cursor.fail("expected \"# vtk DataFile Version\", with which a legacy VTK file starts");
  constexpr int kMostHeaderLines = 8;
  for (int line = 0; line < kMostHeaderLines; ++line) {
    cursor.endLine();
    const std::string_view word = cursor.next().word();
    cursor.binary = cursor.bigEndian = isKeyword(word, "binary");
    if ((cursor.binary || isKeyword(word, "ascii")) && cursor.accept("dataset")) return;
  }
  refuse("has no line ASCII or BINARY that is followed by DATASET, and so holds no mesh");
}

class LegacyReader {
 public:
  explicit LegacyReader(Cursor& cursor) : in_(cursor) {}

  CellMesh read() {
    readVtkHeader(in_);
    const std::string_view kind = in_.next().word();
    const size_t place = placeOfKeyword(kind, kDatasets);
    if (place == std::size(kDatasets))
      in_.fail("a DATASET of type " + io::quoted(kind) + " is not read. Save it as an unstructured grid");
    const auto dataset = static_cast<Dataset>(place);
    while (in_.hasWord()) {
      const char* start = in_.at;
      const std::string_view keyword = in_.word();
      in_.section = io::quoted(keyword);
      if (readGeometry(keyword) || readAttribute(keyword)) continue;
      in_.at = start;
      in_.failExpecting("a keyword of VTK's, after as many values as were declared");
    }
    addCells(dataset);
    return std::move(cells_);
  }

 private:
  /// Spaces and the like are written as in a URL.
  std::string name() {
    const std::string_view word = in_.next().word();
    std::string decoded;
    for (size_t k = 0; k < word.size(); ++k) {
      uint8_t code = word[k];
      const char* digits = word.data() + k + 1;
      uint8_t escaped = 0;
      if (code == '%' && k + 2 < word.size() &&
          std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2)
        code = escaped, k += 2;
      decoded += code;
    }
    in_.section = io::quoted(decoded);
    return decoded;
  }

  void skipStrings(uint64_t count) {
    in_.endLine();
    for (uint64_t k = 0; k < count; ++k) {
      if (in_.remaining() == 0) in_.refuseCut();
      if (!in_.binary) {
        in_.endLine();
        continue;
      }
      // The top two bits say whether the length takes 8, 4, 2 or 1 bytes.
      const uint8_t first = in_.raw<uint8_t>();
      uint64_t length = first & 0x3f;
      for (int more = (8 >> (first >> 6)) - 1; more > 0; --more) length = length << 8 | in_.raw<uint8_t>();
      in_.skip(length);
    }
  }

  /// It ends at an empty line, but a component without a name has one too.
  void skipMetadata(uint64_t width) {
    if (!in_.accept("metadata")) return;
    for (uint64_t k = in_.accept("component_names") ? width : 0; k > 0 && in_.remaining() > 0; --k)
      in_.endLine();
    do in_.endLine();
    while (!in_.rest().empty());
    // Among the fields, an editor may have trimmed that line from the file's end.
    if (in_.remaining() == 0 && !rows_) in_.refuseCut();
  }

  Numbers bits(uint64_t count) {
    if (!in_.binary) return in_.numbers(NumberType::uint8, count);
    return unpackBits(in_.numbers(NumberType::uint8, divideUp(count, 8)).bytes, count);
  }

  /// Nothing for an array of text.
  std::optional<Numbers> array(std::string_view type, uint64_t rows, uint64_t width = 1) {
    std::optional<Numbers> values;
    if (isKeyword(type, "string") || isKeyword(type, "utf8_string")) {
      skipStrings(rows * width);
    } else {
      const auto* known =
          std::ranges::find_if(kLegacyTypes, [&](const auto& entry) { return isKeyword(type, entry.first); });
      const bool isBits = isKeyword(type, "bit");
      if (known == std::end(kLegacyTypes) && !isBits)
        in_.fail(io::quoted(type) + " is not a type of number that VTK has");
      in_.startData();
      values = isBits ? bits(rows * width) : in_.numbers(known->second, rows * width);
    }
    skipMetadata(width);
    return values;
  }

  /// After their type.
  Numbers numbers(uint64_t rows, uint64_t width = 1) {
    const std::optional<Numbers> values = array(in_.next().word(), rows, width);
    if (!values) in_.fail(in_.section + " holds text, not numbers");
    return *values;
  }

  IndexLists lists() {
    const Index count = in_.size("cells"), size = in_.size("indices");
    IndexLists lists;
    if (in_.accept("offsets")) {
      const Numbers starts = numbers(count);
      if (count > 0) lists.starts = indicesOf(in_.job, starts);
      if (!in_.accept("connectivity")) in_.next().failExpecting("CONNECTIVITY");
      lists.items = indicesOf(in_.job, numbers(size));
      lists.check(in_.job, in_.section);
      return lists;
    }
    // Before version 5, each cell's points follow their number.
    const char* header = in_.at;
    const Array<Index> items = indicesOf(in_.job, *array("int", size));
    std::vector<Index> starts{0};
    size_t at = 0;
    while (starts.size() <= count && at < size && items[at] < size - at) {
      const Index length = items[at];
      std::memmove(&items[starts.back()], items.data() + at + 1, length * sizeof(Index));
      starts.push_back(starts.back() + length);
      at += length + 1;
    }
    if (starts.size() <= count || at < size)
      in_.text.fail(header, "the " + formatCount(size) + " numbers of " + in_.section + " do not make " +
                                counted(count, "cell"));
    return {Array<Index>::adopt(std::move(starts)), items};
  }

  Vec3d triple() { return {in_.next().coordinate(), in_.next().coordinate(), in_.next().coordinate()}; }

  bool readGeometry(std::string_view keyword) {
    if (isKeyword(keyword, "points")) {
      cells_.points = pointsOf(in_.job, numbers(in_.size("points"), 3));
    } else if (const size_t kind = placeOfKeyword(keyword, kPolyKeywords); kind < poly_.size()) {
      poly_[kind] = lists();
    } else if (isKeyword(keyword, "cells")) {
      typed_ = lists();
    } else if (isKeyword(keyword, "cell_types")) {
      types_ = *array("int", in_.size("cells"));
    } else if (isKeyword(keyword, "dimensions")) {
      for (uint64_t& size : grid_.sizes) size = in_.size("points");
      grid_.pointCount();
    } else if (isKeyword(keyword, "origin")) {
      grid_.origin = triple();
    } else if (isKeyword(keyword, "spacing") || isKeyword(keyword, "aspect_ratio")) {
      grid_.spacing = triple();
    } else if (isKeyword(keyword, "direction")) {
      for (Vec3d& row : grid_.direction) row = triple();
    } else if (const size_t axis = placeOfKeyword(keyword, kAxisKeywords); axis < 3) {
      grid_.coordinates[axis] = numbers(in_.size("points"));
    } else {
      return false;
    }
    return true;
  }

  void addArray(std::string own, std::optional<Numbers> values, uint64_t width, DataArray::Role role) {
    if (!values || !rows_) return cells_.unread.push_back(own);
    cells_.arrays.push_back({own, onCells_, width, *values, role});
  }

  /// As bytes in a binary file, and from 0 to 1 in text.
  Numbers colours(uint64_t rows, uint64_t width) {
    return *array(in_.binary ? "unsigned_char" : "float", rows, width);
  }

  void readFieldBlock() {
    name();
    for (Index left = in_.size("arrays"); left > 0; --left) {
      if (in_.accept("null_array")) continue;
      const std::string own = name();
      const Index width = in_.size("components"), rows = in_.size("values");
      addArray(own, array(in_.next().word(), rows, width), width, DataArray::Role::none);
    }
  }

  bool readAttribute(std::string_view keyword) {
    using Role = DataArray::Role;
    const auto* fixed = std::ranges::find_if(
        kFixedAttributes, [&](const FixedAttribute& one) { return isKeyword(keyword, one.keyword); });
    if (isKeyword(keyword, "point_data") || isKeyword(keyword, "cell_data")) {
      onCells_ = isKeyword(keyword, "cell_data");
      rows_ = in_.size("values");
    } else if (isKeyword(keyword, "field")) {
      readFieldBlock();
    } else if (!rows_) {
      return false;
    } else if (fixed != std::end(kFixedAttributes)) {
      const std::string own = name();
      addArray(own, array(in_.next().word(), *rows_, fixed->width), fixed->width, fixed->role);
    } else if (isKeyword(keyword, "scalars")) {
      const std::string own = name();
      const std::string_view type = in_.next().word();
      const Index width = in_.atLineEnd() ? 1 : in_.size("components");
      if (in_.accept("lookup_table")) in_.word();
      addArray(own, array(type, *rows_, width), width, Role::scalars);
    } else if (isKeyword(keyword, "color_scalars") || isKeyword(keyword, "texture_coordinates")) {
      const bool isColour = isKeyword(keyword, "color_scalars");
      const std::string own = name();
      const Index width = in_.size("components");
      addArray(own, isColour ? colours(*rows_, width) : numbers(*rows_, width), width,
               isColour ? Role::colours : Role::uvs);
    } else if (isKeyword(keyword, "lookup_table")) {
      cells_.unread.push_back(name());
      colours(in_.size("colours"), 4);
    } else {
      return false;
    }
    return true;
  }

  void addCells(Dataset dataset) {
    const bool hasPoly = std::ranges::any_of(poly_, [](const IndexLists& lists) { return lists.size() > 0; });
    if ((hasPoly && dataset != Dataset::polydata) || (typed_.size() > 0 && dataset != Dataset::unstructured))
      refuse("lists cells that its kind of DATASET cannot have");
    if (dataset == Dataset::polydata) return setPolyCells(cells_, poly_);
    if (dataset == Dataset::unstructured) return setTypedCells(in_.job, cells_, typed_, types_);
    for (size_t axis = 0; axis < 3; ++axis) {
      const size_t found = grid_.coordinates[axis].size();
      if (found != (dataset == Dataset::rectilinear ? grid_.sizes[axis] : 0))
        refuse("has " + counted(found, "coordinate") + " along " + "XYZ"[axis] +
               ", which its DIMENSIONS and DATASET do not allow");
    }
    if (dataset != Dataset::structured) grid_.addPoints(in_.job, cells_);
    grid_.addCells(in_.job, cells_);
  }

  Cursor& in_;
  CellMesh cells_;
  PolyLists poly_;
  IndexLists typed_;
  Numbers types_;
  StructuredGrid grid_;
  /// As POINT_DATA or CELL_DATA declared them. Arrays before either belong to the whole file.
  std::optional<uint64_t> rows_;
  bool onCells_ = false;
};

}  // namespace

Reading readVtk(Job& job, const Source& source) {
  constexpr size_t kHeaderSample = 16 << 10;
  const Text head(job, source, kHeaderSample);
  Cursor header(job, head);
  readVtkHeader(header);
  const Text text(job, source, UINT64_MAX, header.binary);
  Cursor cursor(job, text);
  const CellMesh cells = LegacyReader(cursor).read();
  if (cells.cellCount() == 0 && cells.arrays.empty()) job.warn(kEndsAfterPoints);
  return surfaceOfPieces(job, {cells});
}

}  // namespace meshlens::io
