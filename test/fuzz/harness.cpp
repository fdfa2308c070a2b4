// libFuzzer's target: the reader that FUZZ_FORMAT names must refuse its input in one line, or give a sound
// mesh, and the same one however the input is cut into blocks. It stops after FUZZ_CPU_SECONDS of processor
// time, if that is set.
#include <csignal>
#include <cstdio>
#include <ctime>
#include <optional>

#include "io/limits.hpp"
#include "io/readers.hpp"
#include "mesh/triangulation.hpp"

namespace {

using namespace meshlens;

void require(bool holds, const char* what) {
  if (holds) return;
  std::fprintf(stderr, "BROKEN: %s\n", what);
  std::abort();
}

void checkSound(const Mesh& mesh) {
  const size_t faces = mesh.faceCount();
  require(mesh.positions.single.empty() != mesh.positions.wide.empty(), "one kind of positions");
  for (size_t i = 0; i < 3 * mesh.vertexCount(); ++i)
    require(io::isCoordinate(mesh.positions[i / 3][i % 3]), "finite positions");
  require(mesh.faceStart(0) == 0 && mesh.faceStart(faces) == mesh.corners.size(),
          "faces share out the corners");
  for (size_t face = 0; face < faces; ++face)
    require(mesh.faceStart(face + 1) >= mesh.faceStart(face) + 3, "three corners a face");
  for (const Index vertex : mesh.corners) require(vertex < mesh.vertexCount(), "corners in range");
  for (const Attribute& attribute : mesh.attributes) {
    require(attribute.values.size() == attribute.width * mesh.count(attribute.domain),
            "an attribute's length");
    require(attribute.exact.empty() || attribute.exact.size() == attribute.values.size(),
            "exact values' length");
    if (attribute.name != "color") continue;
    for (const float value : attribute.values) require(value >= 0 && value <= 1, "colours from 0 to 1");
  }
  require(mesh.faceParts.size() == (mesh.parts.size() < 2 ? 0 : faces), "a part for each face");
  for (const Index part : mesh.faceParts) require(part < mesh.parts.size(), "parts in range");
  require(mesh.faceMaterials.size() == (mesh.materials.empty() ? 0 : faces), "a material for each face");
  for (const Index material : mesh.faceMaterials)
    require(material == kNone || material < mesh.materials.size(), "materials in range");

  const Triangulation& cut = triangulationOf(Job(), mesh);
  require(cut.size() == mesh.triangleCount(), "n - 2 triangles a face");
  for (const Index vertex : cut.vertices.as<Index>())
    require(vertex < mesh.vertexCount(), "triangles in range");
}

template <class T>
bool sameBytes(const Array<T>& a, const Array<T>& b) {
  return a.size() == b.size() && (a.empty() || std::memcmp(a.data(), b.data(), a.size() * sizeof(T)) == 0);
}

bool same(const Mesh& a, const Mesh& b) {
  return sameBytes(a.positions.single, b.positions.single) && sameBytes(a.positions.wide, b.positions.wide) &&
         sameBytes(a.corners, b.corners) && sameBytes(a.faceStarts, b.faceStarts) && a.parts == b.parts &&
         sameBytes(a.faceParts, b.faceParts) && sameBytes(a.faceMaterials, b.faceMaterials) &&
         std::ranges::equal(a.attributes, b.attributes, sameBytes<float>, &Attribute::values,
                            &Attribute::values);
}

template <class Read>
auto unlessRefused(const Read& read) -> std::optional<decltype(read())> {
  try {
    return read();
  } catch (const Error& error) {
    require(error.kind == ErrorKind::input, "a refusal blames the input");
    require(std::string_view(error.what()).find_first_of("\r\n") == std::string_view::npos,
            "a refusal is one line");
    return {};
  }
}

void stopWhenTimeIsSpent() {
  static const char* budget = std::getenv("FUZZ_CPU_SECONDS");
  static unsigned runs = 0;
  if (!budget || ++runs % 256 != 0) return;
  const double spent = static_cast<double>(std::clock()) / CLOCKS_PER_SEC;
  if (spent < std::atof(budget)) return;
  std::fprintf(stderr, "stat::cpu_seconds: %.0f\n", spent);
  std::raise(SIGUSR1);
}

}  // namespace

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* name = std::getenv("FUZZ_FORMAT");
  static const auto format = static_cast<io::Format>(std::ranges::find(io::kFormatNames, name ? name : "") -
                                                     io::kFormatNames.begin());
  require(io::isNative(format), "FUZZ_FORMAT is stl, obj, ply, off, vtk or msh");
  stopWhenTimeIsSpent();

  io::Source source(Array<uint8_t>::adopt({data, data + size}));
  Job job;
  unlessRefused([&] { return io::detectFormat(job, source, name); });
  const auto read = [&] { return io::readMesh(job, source, format).mesh; };
  const auto whole = unlessRefused(read);
  source.blockSize = 16 + size % 97;
  const auto inBlocks = unlessRefused(read);

  require(whole.has_value() == inBlocks.has_value(), "blocks do not decide whether a file is refused");
  if (!whole) return 0;
  require(same(*whole, *inBlocks), "blocks do not change the mesh");
  checkSound(*whole);
  return 0;
}
