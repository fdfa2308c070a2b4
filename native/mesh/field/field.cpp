// The local search is a pattern search (Hooke and Jeeves 1961), which needs no slopes: distance has ridges,
// and thickness has steps.
#include "mesh/field/field.hpp"

namespace meshlens {
namespace {

/// Together these cost under a tenth of a survey's samples, and leave steps of about a thousandth of their
/// spacing.
constexpr size_t kClimbers = 96, kDirections = 8;
constexpr int kRounds = 18;
/// The pattern turns by the golden angle each round, so that it comes to point along any ridge.
constexpr double kTurn = 2.39996;

/// It stays on its own triangle.
struct Climber {
  SiteReading best;
  Triangle3d triangle;
  double step;

  Site toward(double angle) const {
    const Vec3d side = triangle.b - triangle.a;
    const Vec3d along = normalized(side), across = normalized(cross(triangle.areaVector(), side));
    const Vec3d move = (along * std::cos(angle) + across * std::sin(angle)) * step;
    return {triangle.closestTo(best.site.point.as<double>() + move).as<float>(), best.site.triangle};
  }
};

/// Null where all are ruled out.
const SiteReading* bestOf(std::span<const SiteReading> readings, Score score) {
  const SiteReading* best = nullptr;
  double highest = -kInfinity;
  for (const SiteReading& reading : readings) {
    const double scored = score(reading.value);
    if (scored > highest) highest = scored, best = &reading;
  }
  return best;
}

}  // namespace

void Survey::read(const Field& field, const Array<Site>& sites) {
  if (sites.empty()) return;
  const Array<double> values = field(sites);
  readings.reserve(readings.size() + sites.size());
  for (size_t i = 0; i < sites.size(); ++i) readings.push_back({sites[i], values[i]});
}

std::optional<SiteReading> Survey::sharpened(const HostSurface& surface, const Field& field,
                                             Score score) const {
  // The best of each run, rather than the best of all, which could lie on one plateau beside a higher peak.
  std::vector<Climber> climbers;
  const size_t run = divideUp(readings.size(), kClimbers);
  for (size_t first = 0; first < readings.size(); first += run) {
    const SiteReading* best =
        bestOf(std::span(readings).subspan(first, min(run, readings.size() - first)), score);
    if (!best) continue;
    const Triangle3d triangle = surface.corners(best->site.triangle);
    climbers.push_back({*best, triangle, min(spacing, triangle.box().diagonal() / 4)});
  }
  if (climbers.empty()) return std::nullopt;

  for (int round = 0; round < kRounds; ++round) {
    const Array<Site> tries(climbers.size() * kDirections);
    for (size_t i = 0; i < tries.size(); ++i)
      tries[i] = climbers[i / kDirections].toward(round * kTurn + i % kDirections * (2 * kPi / kDirections));
    const Array<double> values = field(tries);
    for (size_t c = 0; c < climbers.size(); ++c) {
      Climber& climber = climbers[c];
      bool climbed = false;
      for (size_t i = c * kDirections; i < (c + 1) * kDirections; ++i) {
        if (score(values[i]) > score(climber.best.value))
          climber.best = {tries[i], values[i]}, climbed = true;
      }
      if (!climbed) climber.step /= 2;
    }
  }
  return std::ranges::max(climbers, {}, [&](const Climber& climber) { return score(climber.best.value); })
      .best;
}

Distribution::Distribution(std::vector<double> values) : sorted_(std::move(values)), total_(sorted_.size()) {
  std::erase_if(sorted_, [](double value) { return std::isnan(value); });
  std::ranges::sort(sorted_);
}

Distribution Distribution::of(std::span<const SiteReading> readings) {
  std::vector<double> values(readings.size());
  std::ranges::transform(readings, values.begin(), &SiteReading::value);
  return Distribution(std::move(values));
}

}  // namespace meshlens
