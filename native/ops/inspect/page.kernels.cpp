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

/// Each place costs up to several hundred rays.
constexpr size_t kLongestPage = 1000;
/// Of a place's faces and vertices: enough to find it in the file.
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

/// Of the ball that a camera shows: the place, and two faces' width around it. That margin is kept between a
/// speck and a tenth of the mesh, since faces can be tiny or span the whole of it.
ML_SHARED double radiusOf(const Summary& summary, Box3f mesh) {
  const double whole = max(mesh.diagonal(), 1e-3f);
  return 0.6 * summary.box.diagonal() + clamp(2 * summary.context, 0.002 * whole, 0.1 * whole);
}

/// About 18 degrees apart, which finds the way into a crease.
constexpr int kDirections = 128;
/// For each direction. They start all over the place, and end all over a disc around the eye.
constexpr int kSightLines = 24;
/// Every direction gets a glance along each seventh sight line. Only the best of each heat gets them all.
constexpr int kGlanceStride = 7, kHeats = 8;
/// In the place's radii, about where the panel's camera ends its flight.
constexpr float kEyeDistance = 5.5f;
/// The disc's radius over the eye's distance. A view through a slit of under 7 degrees either way is no view.
constexpr float kLeeway = 0.12f;
/// In the Surface's frame: past the rounding of the faces that a sight line starts on.
constexpr float kClearance = 1e-4f;
/// What facing the place is worth, as a share of the sight lines: it only decides between views nearly as
/// clear.
constexpr float kWorthOfFacing = 0.08f;
/// Half of a closed shell is hidden from any side, so a place is only called hidden well below that.
constexpr int kFewestClearLines = kSightLines / 3;
constexpr float kGoldenAngle = 2.39996323f;

/// The way that the place faces, or outward where that cancels. It is askew, since a flat face that is seen
/// square on shows no depth.
ML_DEVICE Vec3f preferredDirection(const Summary& summary, Box3f mesh, Kind kind) {
  const Vec3f askew{0.25f, 0.2f, 0.22f};
  const Vec3f facing =
      length(summary.facing) > 0.1 * summary.fullFacing
          ? normalized(summary.facing).as<float>() * (kind == Kind::insideOutFaces ? -1.0f : 1.0f)
          : normalized(summary.box.centre().as<float>() - mesh.centre() + askew * 0.01f);
  return normalized(facing + askew - facing * dot(askew, facing));
}

/// A Fibonacci spiral over the sphere.
ML_DEVICE Vec3f spiralDirection(int index) {
  const float z = 1 - (2 * index + 1.0f) / kDirections, around = kGoldenAngle * index;
  const float across = std::sqrt(1 - z * z);
  return {across * std::cos(around), across * std::sin(around), z};
}

struct View {
  Vec3f direction;
  float score;
  int clearLines;

  ML_DEVICE View merged(const View& other) const { return other.score > score ? other : *this; }
};

/// Judges the view of a place from one side.
struct Lookout {
  Surface surface;
  Bvh bvh;
  Kind kind;
  int corners;

  ML_DEVICE View from(Vec3f direction, const Summary& summary, Groups::Members findings,
                      int stride = 1) const {
    const float distance = kEyeDistance * static_cast<float>(radiusOf(summary, surface.box));
    const Vec3f eye = summary.box.centre().as<float>() + direction * distance;
    const Vec3f right =
        normalized(cross(direction, std::fabs(direction.x) < 0.7f ? Vec3f{1, 0, 0} : Vec3f{0, 1, 0}));
    const Vec3f up = cross(direction, right);
    int clear = 0, cast = 0;
    for (int line = (kSightLines - 1) % stride; line < kSightLines; line += stride, ++cast) {
      const Index corner = findings[static_cast<uint64_t>(line) * findings.size() / kSightLines];
      const Triangle3f face = surface.corners(corner / 3);
      const Vec3f a = face[corner % 3], b = face[nextCorner(corner % 3)];
      const float along = (line % 4 + 0.5f) / 4;
      const Vec3f start = corners == 3 ? face.centroid() : corners == 2 ? a + (b - a) * along : a;
      // Stepping by 11 visits every ring of the disc, in an order that is unrelated to that of the findings.
      const float ring = std::sqrt((line * 11 % kSightLines + 1.0f) / kSightLines),
                  around = kGoldenAngle * line;
      const Vec3f end =
          eye + (right * std::cos(around) + up * std::sin(around)) * (kLeeway * distance * ring);
      clear += Ray(start, normalized(end - start)).cast(bvh, kClearance, kInfinity).leaf == kNone;
    }
    const float facing = dot(direction, preferredDirection(summary, surface.box, kind));
    return {direction, static_cast<float>(clear) / cast + kWorthOfFacing * facing, clear};
  }
};

/// The direction from which most of each place can be seen. For a hidden place, it is the preferred one.
Buffer<View> bestViews(Exec& exec, const Mesh& mesh, Kind kind, const Groups& page,
                       const Buffer<Summary>& summaries) {
  const Lookout lookout{derive<Surface>(exec, mesh), derive<Bvh>(exec, mesh), kind, cornersOf(kind)};
  const Buffer<View> preferred = exec.tabulate<View>(page.size(), [=] ML_DEVICE(size_t place) {
    const Summary summary = summaries[place];
    return lookout.from(preferredDirection(summary, lookout.surface.box, kind), summary, page[place]);
  });
  const Buffer<View> glances = exec.tabulate<View>(page.size() * kDirections, [=] ML_DEVICE(size_t i) {
    const size_t place = i / kDirections;
    const View first = preferred[place];
    if (first.clearLines == kSightLines) return first;
    return lookout.from(spiralDirection(i % kDirections), summaries[place], page[place], kGlanceStride);
  });
  const Buffer<View> winners = exec.tabulate<View>(page.size() * kHeats, [=] ML_DEVICE(size_t i) {
    const size_t place = i / kHeats;
    const View first = preferred[place];
    if (first.clearLines == kSightLines) return first;
    // A heat is a stretch of the spiral, which is a band around the sphere.
    constexpr int kEntrants = kDirections / kHeats;
    View best = glances[i * kEntrants];
    for (int k = 1; k < kEntrants; ++k) best = best.merged(glances[i * kEntrants + k]);
    return best.clearLines == 0 ? first : lookout.from(best.direction, summaries[place], page[place]);
  });
  return exec.tabulate<View>(page.size(), [=] ML_DEVICE(size_t place) {
    const View first = preferred[place];
    View best = first;
    for (int i = 0; i < kHeats; ++i) best = best.merged(winners[place * kHeats + i]);
    return best.clearLines < kFewestClearLines ? first : best;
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
  const double unit = surface.frame.toWorldLength(1);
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
    places.push_back(
        record({{"index", first + i},
                {"count", summary.count},
                {"bounds", record({{"min", summary.box.low * unit + surface.frame.origin},
                                   {"max", summary.box.high * unit + surface.frame.origin}})},
                {"radius", radiusOf(summary, surface.box) * unit},
                {"direction", normalized(views[i].direction.as<double>())},
                {"hidden", views[i].clearLines < kFewestClearLines},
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
  const size_t first = min<size_t>(params["first"].count(), places.size());
  const size_t count = min<size_t>(min<size_t>(params["count"].count(), kLongestPage), places.size() - first);
  const Groups page{places.starts.slice(first, count + 1), places.members};
  return record({{"total", places.size()},
                 {"places", count > 0 ? describePlaces(exec, mesh, kind, page, first) : Value::List()}});
}

const Operation findingsOperation("findings", findings);

}  // namespace
}  // namespace meshlens::ML_BACKEND
