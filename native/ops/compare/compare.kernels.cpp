// The comparing requests of extension/protocol/operations/compare.ts. docs/methods/compare.md has the
// formulas.
#include "mesh/distance/distance.hpp"
#include "mesh/field/map_mesh.hpp"
#include "mesh/field/tiles.hpp"
#include "mesh/findings/topology.hpp"
#include "mesh/layer.hpp"
#include "mesh/ramp.hpp"
#include "ops/compare/overlap.hpp"
#include "ops/compare/way.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// A scan that leaves out less than a twentieth is whole, with a few holes.
constexpr double kWholeCoverage = 0.95;

Value orNull(std::optional<double> number) { return number ? Value(*number) : Value(); }

bool isCloud(const Mesh& mesh) { return mesh.faceCount() == 0; }

Value summaryOf(std::span<const Way> ways, const Value& tolerance) {
  double rms = 0, mean = 0, largest = 0;
  for (const Way& way : ways) {
    rms = std::hypot(rms, way.means.rms);
    mean += way.means.mean;
    largest = max(largest, way.readings.largest());
  }
  return record({{"rms", rms / std::sqrt(static_cast<double>(ways.size()))},
                 {"mean", mean / ways.size()},
                 {"max", largest},
                 {"median", quantileOf(ways, 0.5)},
                 {"p95", quantileOf(ways, 0.95)},
                 {"p99", quantileOf(ways, 0.99)},
                 {"within", tolerance.isNull() ? Value() : Value(ways[0].shareWithin(tolerance.number()))}});
}

/// The share of `whole` that `part` lies on, where that is open or a cloud, and covers notably less than all.
std::optional<double> partialCoverage(Exec& exec, const Mesh& part, const Mesh& whole, const Way& there,
                                      const Way& back) {
  // Beyond the part's own deviation; beyond the gaps between a cloud's points, of which random ones leave a
  // thousandth wider than eight times the first decile; and wide enough to see.
  const double gap = max(max(3 * quantileOf({&there, 1}, 0.9), 8 * quantileOf({&back, 1}, 0.1)),
                         0.002 * boundsOf(exec.job, whole).diagonal());
  const double coverage = back.shareWithin(gap);
  // Its own strays must be far fewer, or the two merely differ.
  if (coverage >= kWholeCoverage || 1 - there.shareWithin(gap) > (1 - coverage) / 2) return std::nullopt;
  if (!isCloud(part) && derive<Topology>(exec, part).balanced) return std::nullopt;
  return coverage;
}

Value partialOf(Exec& exec, const Mesh& a, const Mesh& b, const Way& there, const Way& back) {
  if (const auto coverage = partialCoverage(exec, a, b, there, back))
    return record({{"side", "A"}, {"coverage", *coverage}});
  if (const auto coverage = partialCoverage(exec, b, a, back, there))
    return record({{"side", "B"}, {"coverage", *coverage}});
  return {};
}

double fScoreOf(double precision, double recall) {
  return precision + recall > 0 ? 2 * precision * recall / (precision + recall) : 0;
}

Value compare(Exec& exec, const Value& params) {
  const Mesh &a = *params["mesh"].mesh(), &b = *params["other"].mesh();
  if (a.vertexCount() == 0 || b.vertexCount() == 0)
    throw Error(ErrorKind::input, "cannot be compared, since one of the two has no points");
  const bool bothWays = !params["oneWay"].flag(), isSigned = !isCloud(b);
  const Value tolerance = params["tolerance"];

  warnIfOutweighed(exec, {&a, bothWays ? &b : &a});
  exec.job.progress("Measuring the distance", 0);
  std::vector<Way> ways{Way::of(exec, a, b, isSigned)};
  std::optional<double> normals = normalAgreement(exec, a, b);
  if (bothWays) {
    exec.job.progress("Measuring the distance", 0.5);
    ways.push_back(Way::of(exec, b, a, false));
    const std::optional<double> back = normalAgreement(exec, b, a);
    normals = normals && back ? std::optional((*normals + *back) / 2) : std::nullopt;
  }
  const Way &there = ways.front(), &back = ways.back();

  Value result = summaryOf(ways, tolerance);
  const double rms = result["rms"].number();
  result.set("aToB", summaryOf({&there, 1}, tolerance));
  result.set("bToA", bothWays ? summaryOf({&back, 1}, tolerance) : Value());
  result.set("signedMin", isSigned ? Value(there.readings.least) : Value());
  result.set("signedMax", isSigned ? Value(there.readings.most) : Value());
  result.set("chamferL1", result["mean"]);
  result.set("chamferL2", rms * rms);
  result.set("normalConsistency", orNull(normals));
  result.set("tolerance", tolerance);
  result.set("fScore", bothWays && !tolerance.isNull() ? Value(fScoreOf(there.shareWithin(tolerance.number()),
                                                                        back.shareWithin(tolerance.number())))
                                                       : Value());
  result.set("partial", bothWays ? partialOf(exec, a, b, there, back) : Value());
  result.set("volumeIoU", bothWays && !isCloud(a) && !isCloud(b) ? orNull(volumeIoU(exec, a, b)) : Value());
  return result;
}

Value distanceMap(Exec& exec, const Value& params) {
  const Mesh &mesh = *params["mesh"].mesh(), &other = *params["other"].mesh();
  const bool isSigned = params["signed"].flag() && !isCloud(other);
  const Array<float> distances = vertexDistances(exec, mesh, other, isSigned);
  const char* meaning = isSigned ? "signedDistance" : "distance";
  Value map = layer(meaning, meaning, "vertex", distances);
  if (!isCloud(mesh)) {
    const Field field = distanceField(exec, mesh, other, isSigned);
    map.set("tiles", tilesOf(exec.job, HostSurface::of(exec.job, mesh), field,
                             surveyDistance(exec, mesh, other, field),
                             {.domain = Domain::vertex, .values = distances, .jumps = false}));
  }
  return record({{"layer", map}});
}

Value withDeviation(Exec& exec, const Value& params) {
  // Of the colours' reach: less than the eye tells apart.
  constexpr double kMapTolerance = 0.03;
  const Mesh &mesh = *params["mesh"].mesh(), &other = *params["other"].mesh();
  const Ramp ramp = Ramp::of(params["ramp"]);
  MapMesh map{{mesh.positions}};
  if (isCloud(mesh)) {
    map.values = vertexDistances(exec, mesh, other, !isCloud(other));
  } else {
    const Field field = distanceField(exec, mesh, other, !isCloud(other));
    map =
        mapMeshOf(exec.job, HostSurface::of(exec.job, mesh), field, surveyDistance(exec, mesh, other, field),
                  {.domain = Domain::vertex, .tolerance = kMapTolerance * ramp.high, .share = kMapTolerance});
  }
  map.mesh.attributes = {colorAttribute(map.values, Domain::vertex, ramp),
                         {"deviation", Domain::vertex, 1, map.values}};
  return record({{"mesh", share(std::move(map.mesh))}});
}

const Operation withDeviationOperation("withDeviation", withDeviation);
const Operation compareOperation("compare", compare);
const Operation distanceMapOperation("distanceMap", distanceMap);

}  // namespace
}  // namespace meshlens::ML_BACKEND
