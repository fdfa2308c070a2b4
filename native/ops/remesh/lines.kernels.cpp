#include "ops/remesh/lines.hpp"

#include "mesh/components.hpp"
#include "mesh/reduce/channels.hpp"

namespace meshlens::ML_BACKEND::remeshing {
namespace {

/// A triangle whose height is less than this in the frame, and less than a hundredth of its length, owes its
/// normal to the six digits of a text file.
constexpr double kThinnest = 1e-5, kThinShare = 0.01;
/// Thin triangles rarely lie more than this many deep.
constexpr int kBorrowings = 3;
/// A frayed crease of less than this many edge lengths is noise, or too small to follow.
constexpr float kShortestCrease = 2;
/// And so is any crease that is shorter than this. Where it was a chamfer's end, the corners stay as turns.
constexpr float kTinyCrease = 0.1f;
/// Each drops the twigs that the last one left.
constexpr int kPrunings = 3;

ML_DEVICE int longestSide(const Triangle3f& p) {
  return largestAxis(Vec3f{squaredLength(p.b - p.a), squaredLength(p.c - p.b), squaredLength(p.a - p.c)});
}

Buffer<Vec3f> normalsOf(Exec& exec, const Draft& draft, const Buffer<Index>& twins) {
  const Buffer<uint8_t> isThin(draft.triangles.size());
  const Buffer<Vec3f> normals = exec.tabulate<Vec3f>(isThin.size(), [=] ML_DEVICE(size_t t) {
    const Triangle3f p = draft.corners(t);
    const Vec3d area = areaVector(p.a.as<double>(), p.b.as<double>(), p.c.as<double>());
    const int side = longestSide(p);
    const double longest = length(p[nextCorner(side)] - p[side]);
    isThin[t] = length(area) <= longest * min(kThinnest, kThinShare * longest);
    return normalized(area).as<float>();
  });
  const Buffer<Index> thin = exec.select(isThin.size(), [=] ML_DEVICE(size_t t) { return isThin[t] != 0; });
  for (int pass = 0; pass < kBorrowings; ++pass) {
    const Buffer<Index> lenders = exec.tabulate<Index>(thin.size(), [=] ML_DEVICE(size_t i) {
      const Index t = thin[i];
      const Triangle3f p = draft.corners(t);
      const int longest = longestSide(p);
      for (int k = 0; k < 3 && isThin[t]; ++k) {
        const int side = (longest + k) % 3;
        const Index twin = twins[3 * t + side];
        const bool isLong = 4 * squaredLength(p[nextCorner(side)] - p[side]) >=
                            squaredLength(p[nextCorner(longest)] - p[longest]);
        if (isLong && twin != kNone && !isThin[twin / 3]) return twin / 3;
      }
      return kNone;
    });
    exec.forEach(thin.size(), [=] ML_DEVICE(size_t i) {
      if (lenders[i] != kNone) normals[thin[i]] = normals[lenders[i]], isThin[thin[i]] = 0;
    });
  }
  return normals;
}

/// Sets of creases, each with its length and its open ends.
struct CreaseSets {
  /// The length of the shortest crease. Lengths are whole numbers, whose sum does not depend on the order.
  static constexpr uint64_t kUnit = 1 << 24;
  DisjointSets sets;
  Buffer<uint64_t> lengths;
  Buffer<Index> openEnds;

  ML_DEVICE uint64_t lengthOf(Index crease) const { return lengths[sets.find(crease)]; }
  ML_DEVICE Index openEndsOf(Index crease) const { return openEnds[sets.find(crease)]; }
};

/// The edges that are held. Edge i has the ends 2i and 2i + 1.
struct Held {
  Draft draft;
  Buffer<Hold> holds;
  Buffer<Index> halves;
  /// For each vertex, its creases, and three for each line of another kind; and the first of its creases.
  Buffer<Index> degrees, firstCreases;

  ML_DEVICE Index vertexOf(size_t end) const {
    return vertexAt(draft.triangles, end % 2 ? nextAround(halves[end / 2]) : halves[end / 2]);
  }
  ML_DEVICE bool isCrease(size_t i) const { return holds[halves[i]] == Hold::crease; }
};

/// Chains end at junctions, and networks do not.
CreaseSets creaseSets(Exec& exec, const Held& held, float edge, bool asChains) {
  const size_t count = held.halves.size();
  const CreaseSets found{DisjointSets::of(exec, count), exec.zeroed<uint64_t>(count),
                         exec.zeroed<Index>(count)};
  exec.forEach(2 * count, [=] ML_DEVICE(size_t end) {
    const Index vertex = held.vertexOf(end);
    if (held.isCrease(end / 2) && (!asChains || held.degrees[vertex] == 2))
      found.sets.unite(end / 2, held.firstCreases[vertex]);
  });
  exec.forEach(count, [=] ML_DEVICE(size_t i) {
    const Index a = held.vertexOf(2 * i), b = held.vertexOf(2 * i + 1), set = found.sets.find(i);
    const float share = length(held.draft.points[a] - held.draft.points[b]) / (kShortestCrease * edge);
    fetchAdd(found.lengths[set], static_cast<uint64_t>(share * CreaseSets::kUnit));
    fetchAdd(found.openEnds[set], (held.degrees[a] == 1) + (held.degrees[b] == 1));
  });
  return found;
}

/// Drops the creases that are too short to follow. Those of a CAD part meet each other, while a scan's noise
/// makes networks that are full of open ends.
void prune(Exec& exec, const Draft& draft, const Layout& layout, float edge, const Buffer<Hold>& holds) {
  const Buffer<Index> twins = layout.twins;
  Buffer<Index> halves = exec.select(
      holds.size(), [=] ML_DEVICE(size_t half) { return holds[half] != Hold::none && half < twins[half]; });
  for (int pass = 0; pass < kPrunings && !halves.empty(); ++pass) {
    const Held held{draft, holds, halves, exec.zeroed<Index>(draft.points.size()),
                    exec.filled(draft.points.size(), kNone)};
    exec.forEach(2 * halves.size(), [=] ML_DEVICE(size_t end) {
      fetchAdd(held.degrees[held.vertexOf(end)], held.isCrease(end / 2) ? 1 : 3);
      if (held.isCrease(end / 2)) fetchMin(held.firstCreases[held.vertexOf(end)], end / 2);
    });
    const CreaseSets chains = creaseSets(exec, held, edge, true),
                     networks = creaseSets(exec, held, edge, false);
    halves = exec.gather(halves, exec.select(halves.size(), [=] ML_DEVICE(size_t i) {
      const bool isFrayed =
          chains.openEndsOf(i) > 0 || networks.openEndsOf(i) * CreaseSets::kUnit > networks.lengthOf(i);
      const float least = CreaseSets::kUnit * (isFrayed ? 1 : kTinyCrease / kShortestCrease);
      if (!held.isCrease(i) || chains.lengthOf(i) >= least) return true;
      holds[held.halves[i]] = holds[twins[held.halves[i]]] = Hold::none;
      return false;
    }));
  }
}

}  // namespace

Layout Layout::of(Exec& exec, const Draft& draft) {
  const Buffer<Triangle> triangles = draft.triangles;
  const Edges edges = Edges::of(exec, triangles, draft.points.size());
  const Buffer<Index> twins(3 * triangles.size());
  const Buffer<uint8_t> doubled = exec.zeroed<uint8_t>(triangles.size());
  exec.forEach(edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = edges[edge];
    const auto apex = [&](Index i) { return vertexAt(triangles, previousAround(halves[i])); };
    if (halves.size() == 2 && vertexAt(triangles, halves[0]) != vertexAt(triangles, halves[1]) &&
        apex(0) != apex(1)) {
      twins[halves[0]] = halves[1], twins[halves[1]] = halves[0];
      return;
    }
    // Copies are sorted next to each other, or nearly, and the work here is the square of this.
    constexpr Index kFarthestCopy = 16;
    for (Index i = 0; i < halves.size(); ++i) {
      twins[halves[i]] = kNone;
      for (Index j = i + 1; j < min(halves.size(), i + kFarthestCopy); ++j) {
        if (apex(i) != apex(j)) continue;
        storeRelaxed(doubled[halves[i] / 3], 1);
        storeRelaxed(doubled[halves[j] / 3], 1);
      }
    }
  });
  return {edges, twins, normalsOf(exec, draft, twins), doubled};
}

bool Layout::hasBorder(Exec& exec) const {
  const Edges own = edges;
  return 0 < exec.countIf(own.size(), [=] ML_DEVICE(size_t edge) { return own[edge].size() == 1; });
}

bool Layout::isMisoriented(Exec& exec, const Draft& draft) const {
  const Layout own = *this;
  return 0 < exec.countIf(twins.size(), [=] ML_DEVICE(size_t half) {
    if (own.twins[half] != kNone) return false;
    const Groups::Members halves = own.edges[own.edges.edgeOf[half]];
    return halves.size() == 2 && vertexAt(draft.triangles, halves[0]) == vertexAt(draft.triangles, halves[1]);
  });
}

Buffer<uint8_t> seamsOf(Exec& exec, const Mesh& mesh, const Draft& draft, const Layout& layout,
                        bool ofValues) {
  if (draft.wedges.empty()) return {};
  const Array<uint8_t> counts(draft.wedges.width, ofValues);
  for (size_t i = 0; i < mesh.attributes.size(); ++i) {
    const Attribute& attribute = mesh.attributes[i];
    const int channel = derive<Channels>(exec, mesh).entries[i].channel;
    if (channel >= 0 && (is(attribute, "normal", 3) || isTangent(attribute)))
      std::fill_n(&counts[channel], attribute.width, 0);
  }
  const Buffer<uint8_t> compared = exec.upload(counts);
  const Buffer<Index> twins = layout.twins;
  return exec.tabulate<uint8_t>(twins.size(), [=] ML_DEVICE(size_t half) {
    const Index twin = twins[half];
    if (twin == kNone) return false;
    const auto differ = [&](const Wedges& wedges, Index corner, Index other) {
      const Index mine = wedges.at(corner), theirs = wedges.at(other);
      for (int k = 0; k < wedges.width && mine != theirs; ++k) {
        // Less is the rounding of values that were blended.
        if (compared[k] && std::fabs(wedges.valuesOf(mine)[k] - wedges.valuesOf(theirs)[k]) > 1e-6f)
          return true;
      }
      return false;
    };
    const auto parts = [&](const Wedges& side) {
      return !side.empty() && (side.regionAt(half) != side.regionAt(twin) ||
                               differ(side, half, nextAround(twin)) || differ(side, nextAround(half), twin));
    };
    return parts(draft.wedges) || parts(draft.backs);
  });
}

Buffer<Hold> holdsOf(Exec& exec, const Draft& draft, const Layout& layout, const Features& features) {
  const Buffer<Hold> holds(layout.twins.size());
  exec.forEach(layout.edges.size(), [=] ML_DEVICE(size_t edge) {
    const Groups::Members halves = layout.edges[edge];
    Care care = Care::usual;
    for (const Index half : halves) care = max(care, features.care[half / 3]);
    const auto holdOf = [&](Index half, Index twin) {
      if (care == Care::frozen) return Hold::frozen;
      if (twin == kNone) return halves.size() == 1 ? Hold::line : Hold::joint;
      if (!features.seams.empty() && features.seams[half]) return Hold::line;
      const Vec3f mine = layout.normals[half / 3], theirs = layout.normals[twin / 3];
      if (care == Care::exact && length(mine - theirs) > Features::kLeastBend) return Hold::line;
      return dot(mine, theirs) < features.cosine ? Hold::crease : Hold::none;
    };
    const Hold hold = holdOf(halves[0], layout.twins[halves[0]]);
    for (const Index half : halves) holds[half] = hold;
  });
  prune(exec, draft, layout, features.edge, holds);
  return holds;
}

}  // namespace meshlens::ML_BACKEND::remeshing
