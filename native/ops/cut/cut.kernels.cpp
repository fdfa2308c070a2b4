// Each piece is the exact intersection of the solid with a box that has one face in the plane. So nested
// outlines, and planes through vertices or along faces, need no cases of their own.
#include "core/format_number.hpp"
#include "mesh/findings/solid.hpp"
#include "mesh/solid/carve.hpp"
#include "mesh/solid/joined.hpp"

namespace meshlens::ML_BACKEND {
namespace {

enum class Side { above, below, both };

struct Plane {
  int axis;
  double at;
};

Mesh boxOn(Side side, Plane plane, Box3d bounds) {
  // Uneven, so that the diagonal of the face in the plane misses the corners of a symmetric part.
  const double margin = bounds.diagonal() / 64;
  Box3d box{bounds.low - Vec3d{1, 1.31, 1.73} * margin, bounds.high + Vec3d{1.57, 1.13, 1} * margin};
  (side == Side::above ? box.low : box.high)[plane.axis] = plane.at;
  const Array<Vec3d> corners(8);
  for (int i = 0; i < 8; ++i)
    corners[i] = {(i & 1 ? box.high : box.low).x, (i & 2 ? box.high : box.low).y,
                  (i & 4 ? box.high : box.low).z};
  return {.positions = {{}, corners},
          .corners = Array<Index>::adopt({0, 2, 3, 0, 3, 1, 4, 5, 7, 4, 7, 6, 0, 1, 5, 0, 5, 4,
                                          2, 6, 7, 2, 7, 3, 0, 4, 6, 0, 6, 2, 1, 3, 7, 1, 7, 5})};
}

struct Half : Shaped {
  double volume = 0, capArea = 0;
  /// The farthest that a corner of a cap is from the plane.
  double error = 0;
  /// That hang together. A cavity is none.
  uint64_t pieces = 0;
};

[[noreturn]] void refuseMiss(Plane plane, Box3d bounds) {
  const std::string axis(1, "xyz"[plane.axis]);
  throw Error(ErrorKind::input, "the plane " + axis + "=" + formatNumber(plane.at, 7) +
                                    " misses it. Choose " + axis + " between " +
                                    formatNumber(bounds.low[plane.axis], 7) + " and " +
                                    formatNumber(bounds.high[plane.axis], 7) + ".");
}

void requireHit(const Job& job, const Mesh& mesh, Plane plane) {
  const Box3d bounds = boundsOf(job, mesh);
  const Precision precision = precisionFor(job, mesh, Wanted::automatic);
  const auto stored = [&](double value) { return precision.rounded({value, 0, 0}).x; };
  if (stored(plane.at) <= stored(bounds.low[plane.axis]) ||
      stored(plane.at) >= stored(bounds.high[plane.axis]))
    refuseMiss(plane, bounds);
}

MeshRef shifted(const Mesh& mesh, Plane by) {
  Vec3d move{0, 0, 0};
  move[by.axis] = by.at;
  Mesh moved = mesh;
  moved.positions = {Array<Vec3f>(mesh.positions.single.size()), Array<Vec3d>(mesh.positions.wide.size())};
  std::ranges::transform(mesh.positions.single, moved.positions.single.begin(),
                         [&](Vec3f point) { return (point.as<double>() + move).as<float>(); });
  std::ranges::transform(mesh.positions.wide, moved.positions.wide.begin(),
                         [&](Vec3d point) { return point + move; });
  return share(std::move(moved));
}

/// It is moved by `gap` before it is cut, so that it is proved sound where it ends up.
Half halfOf(Exec& exec, const MeshRef& whole, Side side, Plane asked, double gap) {
  const MeshRef solid = gap == 0 ? whole : shifted(*whole, {asked.axis, gap});
  // A face that lies in the plane as floats have it must be moved to the very same place.
  const double stored = whole->positions.wide.empty() ? static_cast<float>(asked.at) : asked.at;
  const Plane plane{asked.axis, stored + gap};
  Half half{carved(exec, solid, boxOn(side, plane, boundsOf(exec.job, *solid)), Rule::both)};
  const Mesh& mesh = *half.mesh;
  if (mesh.faceCount() == 0) refuseMiss(asked, boundsOf(exec.job, *whole));
  half.volume = volumeOf(exec, mesh);
  for (const Extent& extent : exec.download(derive<Components>(exec, mesh).extents))
    half.pieces += extent.volume > 0;
  for (const Index face : half.toolFaces) {
    const auto corner = [&](int k) { return mesh.positions[mesh.corners[mesh.faceStart(face) + k]]; };
    half.capArea += Triangle3d{corner(0), corner(1), corner(2)}.area();
    for (int k = 0; k < 3; ++k)
      half.error = max(half.error, std::fabs(corner(k)[plane.axis] - (asked.at + gap)));
  }
  return half;
}

/// With parts that say which piece they are, and without those of which it has nothing.
Mesh named(const Mesh& piece, const std::string& side) {
  Mesh mesh = piece;
  mesh.parts.clear();
  mesh.partSolids.clear();
  mesh.faceParts = Array<Index>(piece.faceCount(), 0);
  std::vector<Index> numbers(piece.parts.size(), kNone), solids;
  for (size_t face = 0; face < piece.faceParts.size(); ++face) {
    const Index part = piece.faceParts[face];
    if (numbers[part] == kNone) {
      numbers[part] = mesh.parts.size();
      mesh.parts.push_back(side.empty() ? piece.parts[part] : piece.parts[part] + " " + side);
      const Index solid = piece.partSolids.empty() ? 0 : piece.partSolids[part];
      mesh.partSolids.push_back(std::ranges::find(solids, solid) - solids.begin());
      if (mesh.partSolids.back() == solids.size()) solids.push_back(solid);
    }
    mesh.faceParts[face] = numbers[part];
  }
  if (mesh.parts.empty()) mesh.parts = {side}, mesh.partSolids = {0};
  return mesh;
}

MeshRef alone(const MeshRef& piece) {
  if (piece->faceParts.empty()) return piece;
  Mesh mesh = named(*piece, "");
  if (std::ranges::max(mesh.partSolids) == 0) mesh.partSolids.clear();
  if (mesh.parts.size() == 1) mesh.faceParts = {};
  return share(std::move(mesh));
}

/// As separate solids, which a 3MF keeps as objects. They share the whole's materials.
MeshRef together(Job& job, const Mesh& below, const Mesh& above) {
  Mesh lower = named(below, "below"), upper = named(above, "above");
  upper.materials.clear(), upper.textures.clear();
  Mesh both = *joined(job, lower, upper);
  std::ranges::copy(above.faceMaterials, both.faceMaterials.begin() + below.faceMaterials.size());
  both.partSolids = lower.partSolids;
  for (const Index solid : upper.partSolids)
    both.partSolids.push_back(std::ranges::max(lower.partSolids) + 1 + solid);
  return share(std::move(both));
}

Value cut(Exec& exec, const Value& params) {
  const Plane plane{params["axis"].choice<int>({"x", "y", "z"}), params["at"].number()};
  const Side keep = params["keep"].choice<Side>({"above", "below", "both"});
  const MeshRef original = params["mesh"].mesh();
  requireFaces(*original, "cut");
  requireHit(exec.job, *original, plane);
  const MeshRef solid = soundInput(exec, original, "cut");
  requireHit(exec.job, *solid, plane);
  // Nearer, the pieces could touch once they are rounded. Further, they would lose digits.
  const double least = 256 * precisionFor(exec.job, *solid, Wanted::automatic).coarsestUnit;
  const double most = max(16 * boundsOf(exec.job, *solid).diagonal(), least);
  const double gap = keep == Side::both ? clamp(params["gap"].number(), least, most) : 0;
  if (gap > params["gap"].number())
    exec.job.warn("The gap is " + formatNumber(gap) + ", since the coordinates could hold no narrower one.");

  const Half none{{nullptr, true}};
  const Half below = keep == Side::above ? none : halfOf(exec, solid, Side::below, plane, 0),
             above = keep == Side::below ? none : halfOf(exec, solid, Side::above, plane, gap);
  const double capArea = max(below.capArea, above.capArea);
  if (capArea == 0) exec.job.warn("The plane passes between its parts, and cuts none of them.");
  const auto volumeIn = [](const Half& half) { return half.mesh ? Value(half.volume) : Value(); };
  return record({{"mesh", keep == Side::both ? together(exec.job, *below.mesh, *above.mesh)
                                             : alone(keep == Side::above ? above.mesh : below.mesh)},
                 {"precision", below.single && above.single ? "single" : "double"},
                 {"axis", params["axis"]},
                 {"at", plane.at},
                 {"gap", gap},
                 {"capArea", capArea},
                 {"pieces", below.pieces + above.pieces},
                 {"volumeBelow", volumeIn(below)},
                 {"volumeAbove", volumeIn(above)},
                 {"error", record({{"max", max(below.error, above.error)}})}});
}

const Operation cutOperation("cut", cut);

}  // namespace
}  // namespace meshlens::ML_BACKEND
