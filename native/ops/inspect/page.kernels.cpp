// A page of places, each with what a list and a camera need.
#include "mesh/adjacency.hpp"
#include "mesh/exact_surface.hpp"
#include "mesh/findings/intersections.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/ray.hpp"
#include "mesh/triangulation.hpp"
#include "ops/inspect/places.hpp"

namespace meshlens::ML_BACKEND {
namespace {

constexpr size_t kLongestPage = 1000;
constexpr size_t kListed = 8;

/// In the Surface's frame.
struct Summary {
  Box3d box;
  /// The way that the place faces, which may cancel, and the length that it would have if nothing did.
  Vec3d facing;
  double fullFacing;
  /// A length or an area.
  double size;
  uint64_t count;
  /// The longest side of a face there.
  double context;

  ML_DEVICE Summary merged(const Summary& other) const {
    return {box.merged(other.box), facing + other.facing, fullFacing + other.fullFacing,
            size + other.size,     count + other.count,   max(context, other.context)};
  }
};

Buffer<Summary> summarise(Exec& exec, const Mesh& mesh, Kind kind, const Groups& page) {
  const ExactSurface& surface = derive<ExactSurface>(exec, mesh);
  const Buffer<Index> pairs =
      kind == Kind::selfIntersections ? derive<Intersections>(exec, mesh).laterPartners : Buffer<Index>();
  const int corners = cornersOf(kind);
  return reduceRuns<Summary>(exec, page.starts, [=] ML_DEVICE(size_t place, Index i) {
    const Index corner = page.members[i];
    const Triangle3d face = surface.localCorners(corner / 3);
    const double context = largestComponent(face.box().size());
    const Vec3d normal = face.areaVector(), from = face[corner % 3], to = face[nextCorner(corner % 3)];
    if (corners == 1) return Summary{Box3d::around(from), normal, length(normal), 0, 1, context};
    if (corners == 3)
      return Summary{face.box(), normal, length(normal), face.area(), pairs.empty() ? 1 : pairs[corner / 3],
                     context};
    // A hole faces as its cover would.
    const Vec3d apex = surface.local(vertexAt(surface.triangles, page[place][0]));
    const Vec3d facing = kind == Kind::holes ? areaVector(apex, to, from) : normal;
    return Summary{Box3d::around(from, to, to), facing, length(facing), length(to - from), 1, context};
  });
}

constexpr int kDirections = 33;

/// The preferred direction, and then a Fibonacci spiral over the sphere.
ML_DEVICE Vec3f candidateDirection(int index, Vec3f preferred) {
  if (index == 0) return preferred;
  const float z = 1 - (2 * index - 1.0f) / (kDirections - 1), around = 2.39996323f * index;
  const float across = std::sqrt(1 - z * z);
  return {across * std::cos(around), across * std::sin(around), z};
}

struct View {
  Vec3f direction;
  float score;
  uint32_t seenSamples;

  ML_DEVICE View merged(const View& other) const { return other.score > score ? other : *this; }
};

/// The direction from which most of a sample of each place's findings can be seen.
Buffer<View> bestViews(Exec& exec, const Mesh& mesh, Kind kind, const Groups& page,
                       const Buffer<Summary>& summaries) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Bvh& bvh = derive<Bvh>(exec, mesh);
  const int corners = cornersOf(kind);
  const Buffer<View> views = exec.tabulate<View>(page.size() * kDirections, [=] ML_DEVICE(size_t i) {
    const Summary summary = summaries[i / kDirections];
    const Groups::Members findings = page[i / kDirections];
    const Vec3f outward = summary.box.centre().as<float>() - surface.box.centre();
    const Vec3f preferred =
        length(summary.facing) > 0.1 * summary.fullFacing
            ? normalized(summary.facing).as<float>() * (kind == Kind::insideOutFaces ? -1.0f : 1.0f)
            : normalized(outward + Vec3f{0.002f, 0.002f, 0.003f});
    const Vec3f direction = candidateDirection(i % kDirections, preferred);
    const Index samples = min<Index>(findings.size(), 12);
    Index seen = 0;
    for (Index sample = 0; sample < samples; ++sample) {
      const Index corner = findings[uint64_t{sample} * findings.size() / samples];
      const Triangle3f face = surface.corners(corner / 3);
      const Vec3f from = face[corner % 3], to = face[nextCorner(corner % 3)];
      const Vec3f target = corners == 3 ? face.centroid() : corners == 2 ? (from + to) * 0.5f : from;
      seen += Ray(target, direction).cast(bvh, 1e-4f, kInfinity).leaf == kNone;
    }
    const float score = seen == 0 ? 0 : 1 + static_cast<float>(seen) / samples;
    return View{direction, score + 0.3f * dot(direction, preferred), seen};
  });
  return exec.tabulate<View>(page.size(), [=] ML_DEVICE(size_t place) {
    View best = views[place * kDirections];
    for (int i = 1; i < kDirections; ++i) best = best.merged(views[place * kDirections + i]);
    return best;
  });
}

/// Each place's first findings, and then kNone.
Array<Index> firstFindings(Exec& exec, const Groups& page) {
  return exec.download(exec.tabulate<Index>(page.size() * kListed, [=] ML_DEVICE(size_t i) {
    const Groups::Members findings = page[i / kListed];
    return i % kListed < findings.size() ? findings[i % kListed] : kNone;
  }));
}

/// NaN for those that are open.
Array<double> componentVolumes(Exec& exec, const Mesh& mesh, const Groups& page) {
  const Components& components = derive<Components>(exec, mesh);
  return exec.download(exec.tabulate<double>(page.size(), [=] ML_DEVICE(size_t place) {
    const Extent& extent = components.extents[components.groupOf[page[place][0] / 3]];
    return extent.open ? NAN : extent.volume;
  }));
}

void addOnce(Value::List& list, Index index) {
  const auto same = [&](const Value& listed) { return listed.count() == index; };
  if (list.size() < kListed && std::ranges::none_of(list, same)) list.push_back(index);
}

Value::List describePlaces(Exec& exec, const Mesh& mesh, Kind kind, const Groups& page, size_t first) {
  const Surface& surface = derive<Surface>(exec, mesh);
  const Triangulation& cut = triangulationOf(exec.job, mesh);
  const Buffer<Summary> resident = summarise(exec, mesh, kind, page);
  const Array<Summary> summaries = exec.download(resident);
  const Array<View> views = exec.download(bestViews(exec, mesh, kind, page, resident));
  const Array<Index> listed = firstFindings(exec, page);
  const Array<double> volumes =
      kind == Kind::components ? componentVolumes(exec, mesh, page) : Array<double>(page.size(), NAN);
  const double unit = surface.frame.toWorldLength(1), whole = max(surface.box.diagonal(), 1e-3f);
  const int corners = cornersOf(kind);

  Value::List places;
  for (size_t i = 0; i < page.size(); ++i) {
    const Summary& summary = summaries[i];
    Value::List faces, vertices;
    for (const Index corner : listed.slice(i * kListed, kListed)) {
      if (corner == kNone) break;
      addOnce(faces, cut.face(corner / 3));
      for (int k = 0; k < corners; ++k) addOnce(vertices, cut.vertices[corner / 3][(corner + k) % 3]);
    }
    const double radius =
        0.6 * summary.box.diagonal() + clamp(2 * summary.context, 0.002 * whole, 0.1 * whole);
    places.push_back(
        record({{"index", first + i},
                {"count", summary.count},
                {"bounds", record({{"min", summary.box.low * unit + surface.frame.origin},
                                   {"max", summary.box.high * unit + surface.frame.origin}})},
                {"radius", radius * unit},
                {"direction", normalized(views[i].direction.as<double>())},
                {"hidden", views[i].seenSamples == 0},
                {"faces", faces},
                {"vertices", vertices},
                {"length", corners == 2 ? Value(summary.size * unit) : Value()},
                {"area", corners == 3 ? Value(summary.size * unit * unit) : Value()},
                {"volume", std::isnan(volumes[i]) ? Value() : Value(volumes[i] * unit * unit * unit)}}));
  }
  return places;
}

Value findings(Exec& exec, const Value& params) {
  const Mesh& mesh = *params["mesh"].mesh();
  const Kind kind = kindNamed(params["kind"]);
  const Groups& places = placesOf(exec, mesh, kind);
  const size_t first = min<size_t>(params["first"].count(0), places.size());
  const size_t count =
      min<size_t>(min<size_t>(params["count"].count(50), kLongestPage), places.size() - first);
  const Groups page{places.starts.slice(first, count + 1), places.members};
  return record({{"total", places.size()},
                 {"places", count > 0 ? describePlaces(exec, mesh, kind, page, first) : Value::List()}});
}

const Operation findingsOperation("findings", findings);

}  // namespace
}  // namespace meshlens::ML_BACKEND
