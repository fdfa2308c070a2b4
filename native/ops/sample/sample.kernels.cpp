// Points for training. Each is drawn by itself, so that any run of them is as fair a sample as the whole.
#include "mesh/distance/areas_before.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/winding/boundary.hpp"
#include "mesh/winding/grid_box.hpp"
#include "mesh/winding/misleading.hpp"
#include "ops/sample/random.hpp"

namespace meshlens::ML_BACKEND {
namespace {

/// Bounds a launch's time.
constexpr uint64_t kMostInLaunch = 1 << 21;

/// Each has random numbers of its own.
enum class Kind { surface, near, uniform };

struct Sampler {
  Source source;
  Buffer<uint64_t> areaBefore;
  uint64_t seed;
  double sigma;
  Box3d box;

  struct Sample {
    Vec3d point, normal;
  };

  ML_DEVICE Sample draw(Kind kind, uint64_t index) const {
    Random random(seed, static_cast<uint64_t>(kind), index);
    Sample sample{box.low, {0, 0, 0}};
    if (kind == Kind::uniform) {
      for (int axis = 0; axis < 3; ++axis) sample.point[axis] += random.uniform() * box.size()[axis];
      return sample;
    }
    const Triangle3d face =
        source.corners(runHolding(areaBefore, random.bits() % areaBefore[areaBefore.size() - 1]));
    const double depth = std::sqrt(random.uniform()), across = random.uniform();
    sample = {face.a + (face.b - face.a + (face.c - face.b) * across) * depth, normalized(face.areaVector())};
    for (int axis = 0; kind == Kind::near && axis < 3; ++axis)
      sample.point[axis] += sigma * random.gaussian();
    return sample;
  }
};

void addOnSurface(Exec& exec, const Sampler& sampler, uint64_t count, Value& result) {
  const Array<Vec3f> allPoints(count), allNormals(count);
  const ChunkRequest request{.items = count, .bytesPerItem = 2 * sizeof(Vec3f), .mostItems = kMostInLaunch};
  exec.forEachChunk("Sampling", request, [&](Chunk chunk) {
    const Buffer<Vec3f> points(chunk.count), normals(chunk.count);
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      const Sampler::Sample sample = sampler.draw(Kind::surface, chunk.first + i);
      points[i] = sample.point.as<float>(), normals[i] = sample.normal.as<float>();
    });
    exec.downloadInto(&allPoints[chunk.first], points);
    exec.downloadInto(&allNormals[chunk.first], normals);
  });
  result.set("surface", allPoints);
  result.set("surfaceNormal", allNormals);
}

/// Distances are those of the points as they are written, in floats.
void addInSpace(Exec& exec, const Mesh& mesh, const Sampler& sampler, Kind kind, uint64_t count,
                Value& result) {
  const Frame frame = derive<Surface>(exec, mesh).frame;
  const WindingMethod method = WindingMethod::choose(exec, mesh, count);
  const Array<Vec3f> allPoints(count);
  const Array<float> allDistances(count);
  const ChunkRequest request{.items = count,
                             .bytesPerItem = 2 * sizeof(Vec3f) + kWindingBytesPerPoint,
                             .mostItems = min(method.mostQueries, kMostInLaunch)};
  exec.forEachChunk("Sampling", request, [&](Chunk chunk) {
    const Buffer<Vec3f> points(chunk.count), local(chunk.count);
    exec.forEach(chunk.count, [=] ML_DEVICE(size_t i) {
      points[i] = sampler.draw(kind, chunk.first + i).point.as<float>();
      local[i] = frame.toLocal(points[i].as<double>());
    });
    const Buffer<float> distances = windingAtPoints(exec, mesh, method, local);
    toSignedDistance(exec, mesh, distances, local);
    exec.downloadInto(&allPoints[chunk.first], points);
    exec.downloadInto(&allDistances[chunk.first], distances);
  });
  const std::string name = kind == Kind::near ? "near" : "uniform";
  result.set(name, allPoints);
  result.set(name + "Distance", allDistances);
  const double inside = std::ranges::count_if(allDistances, [](float distance) { return distance < 0; });
  result.set(name + "Inside", inside / count);
}

void checkRange(Job& job, Box3d bounds, double sigma) {
  const double largest = largestComponent(highest(absolute(bounds.low), absolute(bounds.high)));
  if (largest > 1e30 || largest < 1e-30)
    throw Error(ErrorKind::input, "has coordinates that float32 cannot hold. Normalize it first.");
  if (sigma > 1000 * bounds.diagonal())
    throw Error(ErrorKind::usage, "sigma is over a thousand times its size. Is that in the mesh's unit?");
  // Floats are then coarser than a ten-thousandth of the mesh.
  if (largest > 1000 * bounds.diagonal())
    job.warn("The mesh is so far from zero that float32 moves its samples. Normalize it first.");
}

Value sample(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  requireFaces(mesh, "sample");
  if (derive<Totals>(exec, mesh).area == 0)
    throw Error(ErrorKind::input, "has no face with an area to sample");
  const uint64_t surface = params["surface"].count(), near = params["near"].count(),
                 uniform = params["uniform"].count();
  const Box3d bounds = boundsOf(exec.job, mesh);
  const double sigma = params["sigma"].number();
  checkRange(exec.job, bounds, sigma);
  const Box3d box =
      params["cubic"].flag() ? withCubicCells(withMargin(bounds), {1, 1, 1}) : withMargin(bounds);
  const Sampler sampler{derive<Source>(exec, mesh), areasBefore(exec, derive<Surface>(exec, mesh)),
                        params["seed"].count(), sigma, box};

  Value result = record({{"counts", record({{"surface", surface}, {"near", near}, {"uniform", uniform}})},
                         {"sigma", sigma},
                         {"bounds", record({{"min", box.low}, {"max", box.high}})}});
  if (surface > 0) addOnSurface(exec, sampler, surface, result);
  if (near > 0) addInSpace(exec, mesh, sampler, Kind::near, near, result);
  if (uniform > 0) addInSpace(exec, mesh, sampler, Kind::uniform, uniform, result);
  if (near + uniform > 0 && !params["toSolid"].flag()) {
    warnIfMisleading(exec, mesh);
    if (derive<Boundary>(exec, mesh).edgeCount > 0)
      exec.job.warn(
          "The mesh is open, so distances jump in sign across its holes. Measure to the solid instead "
          "(--to-solid).");
  }
  return result;
}

const Operation sampleOperation("sample", sample);

}  // namespace
}  // namespace meshlens::ML_BACKEND
