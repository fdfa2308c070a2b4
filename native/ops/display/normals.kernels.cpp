// What the Normals view draws: a sample of arrows, and how far a file's own normals stray.
#include "mesh/normals.hpp"

#include "mesh/layer.hpp"
#include "ops/display/layout.hpp"
#include "ops/display/spread.hpp"

namespace meshlens::ML_BACKEND {
namespace {

Weight weightOf(const Value& params) { return params["weight"].choice<Weight>({"angle", "area", "uniform"}); }

/// Calls visit(face, corner) for every corner of every face.
template <class Visit>
void forEachCorner(const Job& job, const Mesh& mesh, const Visit& visit) {
  for (size_t face = 0; face < mesh.faceCount(); ++face) {
    if (face % 65536 == 0) job.throwIfCancelled();
    for (Index corner = mesh.faceStart(face); corner < mesh.faceStart(face + 1); ++corner)
      visit(face, corner);
  }
}

Vec3f storedAt(const Mesh& mesh, const Attribute& stored, size_t face, Index corner) {
  const size_t element = stored.domain == Domain::vertex ? mesh.corners[corner]
                         : stored.domain == Domain::face ? face
                                                         : corner;
  return normalized(vectorAt(&stored.values[3 * element]));
}

/// The file's normals on faces or on vertices, averaged where it keeps them elsewhere. Not of unit length.
Array<Vec3f> storedNormals(const Job& job, const Mesh& mesh, Domain domain) {
  const Attribute* stored = mesh.attribute("normal");
  if (!stored) return {};
  if (stored->domain == domain) return stored->values.as<Vec3f>();
  const Array<Vec3f> sums(mesh.count(domain), {0, 0, 0});
  forEachCorner(job, mesh, [&](size_t face, Index corner) {
    sums[domain == Domain::face ? face : mesh.corners[corner]] += storedAt(mesh, *stored, face, corner);
  });
  return sums;
}

/// The faces that are not hidden, or the vertices that those use.
std::vector<Index> visibleElements(const Job& job, const Mesh& mesh, Domain domain,
                                   const Value::List& hiddenParts) {
  std::vector<bool> hidden(mesh.parts.size()), visible(mesh.count(domain), mesh.faceCount() == 0);
  for (const Value& part : hiddenParts) {
    if (part.count() < hidden.size()) hidden[part.count()] = true;
  }
  forEachCorner(job, mesh, [&](size_t face, Index corner) {
    if (mesh.faceParts.empty() || !hidden[mesh.faceParts[face]])
      visible[domain == Domain::face ? face : mesh.corners[corner]] = true;
  });
  std::vector<Index> elements;
  for (size_t element = 0; element < visible.size(); ++element) {
    if (visible[element]) elements.push_back(element);
  }
  return elements;
}

/// In the unit cube.
float areaOf(Exec& exec, const Mesh& mesh, const Placement& placement) {
  if (mesh.faceCount() == 0) return 2;
  const Surface& surface = derive<Surface>(exec, mesh);
  const float area = exec.reduce(surface.triangles.size(), 0.0f, Sum{},
                                 [=] ML_DEVICE(size_t t) { return surface.corners(t).area(); });
  return area / std::pow(surface.frame.toLocalLength(placement.size), 2);
}

Value normalGlyphs(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const bool perFace = params["per"].choice<bool>({"vertex", "face"});
  const Domain domain = perFace ? Domain::face : Domain::vertex;
  const Placement placement = Placement::around(boundsOf(exec.job, mesh));
  const auto placeOf = [&](Index element) {
    if (!perFace) return placement.toUnit(mesh.positions[element]);
    const Index first = mesh.faceStart(element), end = mesh.faceStart(element + 1);
    Vec3f sum{0, 0, 0};
    for (Index corner = first; corner < end; ++corner)
      sum += placement.toUnit(mesh.positions[mesh.corners[corner]]);
    return sum / static_cast<float>(end - first);
  };
  // Vertices at one place have one computed normal, but may each have a stored one.
  const Attribute* stored = mesh.attribute("normal");
  const bool allowCoincident = perFace || (stored && stored->domain == Domain::vertex);
  const std::vector<Index> chosen =
      spreadEvenly(exec.job, visibleElements(exec.job, mesh, domain, params["hiddenParts"].items()),
                   params["count"].count(), areaOf(exec, mesh, placement), allowCoincident, placeOf);

  const auto directions = [&](const Array<Vec3f>& normals) {
    return tabulateOnHost<Vec3<int8_t>>(exec.job, normals.empty() ? 0 : chosen.size(), [&](size_t i) {
      const auto [x, y, z] = normalized(normals[chosen[i]]) * 127.0f;
      return Vec3f{std::rint(x), std::rint(y), std::rint(z)}.as<int8_t>();
    });
  };
  Array<Vec3f> computed;
  if (mesh.faceCount() > 0) {
    computed = exec.download(perFace ? faceNormals<float>(exec, mesh)
                                     : vertexNormals<float>(exec, mesh, weightOf(params)));
  }
  const Array<Vec3f> positions =
      tabulateOnHost<Vec3f>(exec.job, chosen.size(), [&](size_t i) { return placeOf(chosen[i]); });
  return record({{"glyphs", record({{"origin", placement.origin},
                                    {"size", placement.size},
                                    {"positions", positions},
                                    {"computed", directions(computed)},
                                    {"stored", directions(storedNormals(exec.job, mesh, domain))}})}});
}

/// NaN where either is undefined.
float degreesBetween(Vec3f a, Vec3f b) {
  if (squaredLength(a) == 0 || squaredLength(b) == 0) return NAN;
  return std::atan2(length(cross(a, b)), dot(a, b)) * static_cast<float>(180 / kPi);
}

Value normalDeviation(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  requireFaces(mesh, "take normals from");
  const Attribute* stored = mesh.attribute("normal");
  if (!stored) throw Error(ErrorKind::input, "stores no normals");
  const Array<Vec3f> ofFaces = exec.download(faceNormals<float>(exec, mesh));
  const Array<Vec3f> ofVertices = stored->domain == Domain::face
                                      ? Array<Vec3f>()
                                      : exec.download(vertexNormals<float>(exec, mesh, weightOf(params)));
  const Array<float> angles = tabulateOnHost<float>(exec.job, mesh.faceCount(), [&](size_t face) {
    float largest = NAN;
    for (Index corner = mesh.faceStart(face); corner < mesh.faceStart(face + 1); ++corner) {
      const Vec3f own = storedAt(mesh, *stored, face, corner);
      const float toVertex = ofVertices.empty() ? NAN : degreesBetween(own, ofVertices[mesh.corners[corner]]);
      largest = std::fmax(largest, std::fmin(degreesBetween(own, ofFaces[face]), toVertex));
    }
    return largest;
  });
  return record({{"layer", layer("deviation", "angle", "face", angles)}});
}

const Operation normalGlyphsOperation("normalGlyphs", normalGlyphs);
const Operation normalDeviationOperation("normalDeviation", normalDeviation);

}  // namespace
}  // namespace meshlens::ML_BACKEND
