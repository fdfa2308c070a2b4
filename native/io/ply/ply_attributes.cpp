#include "io/ply/ply_attributes.hpp"

#include "io/cloud.hpp"
#include "io/ply/packed_splats.hpp"

namespace meshlens::io {
namespace {

using Columns = std::vector<std::optional<PlyColumn>>;
using Names = std::initializer_list<std::string_view>;

auto find(PlyTable& table, bool list, std::string_view name) {
  return std::ranges::find_if(table.columns, [&](const PlyColumn& column) {
    return column.property->lengthType.has_value() == list && isKeyword(column.property->name, name);
  });
}

std::optional<PlyColumn> take(PlyTable& table, bool list, Names names) {
  for (const std::string_view name : names) {
    const auto found = find(table, list, name);
    if (found == table.columns.end()) continue;
    const PlyColumn column = *found;
    table.columns.erase(found);
    return column;
  }
  return {};
}

/// The first set of scalars that the table has in full.
Columns takeSet(PlyTable& table, std::initializer_list<Names> spellings) {
  Columns columns;
  for (const Names names : spellings) {
    if (std::ranges::any_of(
            names, [&](std::string_view name) { return find(table, false, name) == table.columns.end(); }))
      continue;
    for (const std::string_view name : names) columns.push_back(takeScalar(table, {name}));
    break;
  }
  return columns;
}

Attribute colorsOf(const Job& job, const Columns& channels, Domain domain) {
  const auto allAre = [&](PlyType type) {
    return std::ranges::all_of(
        channels, [&](const auto& channel) { return !channel || channel->property->type == type; });
  };
  const bool bytes = allAre(PlyType::uint8);
  const Array<float> values = interleave<float>(job, channels, bytes ? 255 : NAN);
  // Laser scanners fill 16 bits; other writers put bytes in whatever type.
  const bool deep =
      allAre(PlyType::uint16) && std::ranges::any_of(values, [](float value) { return value > 255; });
  if (!bytes && !deep) return colorsOfUnknownScale(job, domain, values);

  const bool invisible =
      channels[3] && std::ranges::all_of(channels[3]->bytes, [](uint8_t byte) { return byte == 0; });
  const bool opaque = invisible || !channels[3];
  parallelBlocks(job, values.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      values[i] = opaque && i % 4 == 3 ? 1 : values[i] / (deep ? 65535 : 255);
  });
  return {"color", domain, 4, values, deep ? ScalarType::uint16 : ScalarType::uint8, {}};
}

void addSplatColors(const Job& job, PlyTable table, Domain domain, Mesh& mesh) {
  Columns terms = takeSet(table, {{"f_dc_0", "f_dc_1", "f_dc_2"}});
  if (terms.empty()) return;
  terms.emplace_back();
  const Array<float> values = interleave<float>(job, terms, INFINITY);
  parallelBlocks(job, values.size(), kLightBlock, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i)
      values[i] = std::fmin(std::fmax(0.5f + kConstantHarmonic * values[i], 0.0f), 1.0f);
  });
  mesh.attributes.push_back({"color", domain, 4, values, ScalarType::uint8, {}});
}

Attribute scalarOf(const Job& job, const PlyColumn& column, Domain domain, std::string name) {
  const PlyType type = column.property->type;
  if (type == PlyType::float32)
    return {std::move(name), domain, 1, column.bytes.as<float>(), ScalarType::float32, {}};
  const ScalarType stored = type <= PlyType::float64 ? static_cast<ScalarType>(type) : ScalarType::float64;
  Attribute attribute{std::move(name), domain, 1, interleave<float>(job, {column}), stored, {}};
  const bool losesDigits = column.visitValues([&](const auto& values) {
    return findFirst(job, values.size(), [&](size_t i) {
             return static_cast<double>(values[i]) != attribute.values[i];
           }) < values.size();
  });
  if (losesDigits) attribute.exact = interleave<double>(job, {column});
  return attribute;
}

}  // namespace

std::optional<PlyColumn> takeScalar(PlyTable& table, Names names) { return take(table, false, names); }
std::optional<PlyColumn> takeList(PlyTable& table, Names names) { return take(table, true, names); }

void addAttributes(Job& job, PlyTable& table, Domain domain, Mesh& mesh) {
  // Where vertices and faces both have one of these, the later one stays a set of scalars.
  const auto addVectors = [&](const char* name, std::initializer_list<Names> spellings) {
    const Columns columns = mesh.attribute(name) ? Columns() : takeSet(table, spellings);
    if (columns.empty()) return;
    mesh.attributes.push_back({name,
                               domain,
                               static_cast<int>(columns.size()),
                               interleave<float>(job, columns),
                               ScalarType::float32,
                               {}});
  };
  addVectors("normal", {{"nx", "ny", "nz"}, {"normal_x", "normal_y", "normal_z"}});
  if (!mesh.attribute("color")) {
    Columns channels = takeSet(
        table, {{"red", "green", "blue"}, {"r", "g", "b"}, {"diffuse_red", "diffuse_green", "diffuse_blue"}});
    if (!channels.empty()) {
      channels.push_back(takeScalar(table, {"alpha", "a", "diffuse_alpha"}));
      mesh.attributes.push_back(colorsOf(job, channels, domain));
    } else {
      addSplatColors(job, table, domain, mesh);
    }
  }
  if (domain == Domain::vertex)
    addVectors("uv", {{"s", "t"}, {"u", "v"}, {"texture_u", "texture_v"}, {"texture_s", "texture_t"}});

  for (PlyColumn& column : table.columns) {
    const PlyProperty& property = *column.property;
    if (!property.lengthType) {
      mesh.attributes.push_back(scalarOf(job, column, domain, freeName(mesh, property.name, domain)));
    } else if (column.size() > 0) {
      job.warn("Left out the list " + quoted(property.name) + " of the " + table.element->plural() + ".");
    }
    column.bytes = {};
  }
}

}  // namespace meshlens::io
