// The unit of a LAS file's coordinate system, which is given as GeoTIFF keys or as well-known text (WKT).
#include <fast_float/fast_float.h>

#include "core/format_number.hpp"
#include "io/las/las_header.hpp"
#include "io/text.hpp"

namespace meshlens::io {
namespace {

constexpr double kFoot = 0.3048, kSurveyFoot = 1200.0 / 3937;

/// In metres, or zero where the file does not say.
struct SurveyUnits {
  double across = 0, up = 0;
  bool inDegrees = false;
};

SurveyUnits unitsOfGeoKeys(const Array<uint8_t>& keys) {
  constexpr uint16_t kModelType = 1024, kProjectedUnit = 3076, kVerticalUnit = 4099, kGeographic = 2;
  SurveyUnits units;
  for (size_t at = 8; at + 8 <= keys.size(); at += 8) {
    const auto [key, location, count, value] = load<std::array<uint16_t, 4>>(&keys[at]);
    if (location != 0) continue;
    const double metres = value == 9001 ? 1 : value == 9002 ? kFoot : value == 9003 ? kSurveyFoot : 0;
    if (key == kModelType) units.inDegrees = value == kGeographic;
    if (key == kProjectedUnit) units.across = metres;
    if (key == kVerticalUnit) units.up = metres;
  }
  return units;
}

/// Both versions of WKT nest as KEYWORD["name", values, KEYWORD[…]]. A unit counts where it belongs to a
/// system or to an axis of one, and not to an ellipsoid or a parameter.
SurveyUnits unitsOfWkt(std::string_view text) {
  SurveyUnits units;
  std::vector<std::string_view> open;
  size_t wordStart = 0;
  bool projected = false;
  for (size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '"') {
      at = min(text.find('"', at + 1), text.size());
    } else if (c == '[' || c == '(') {
      open.push_back(text.substr(wordStart, at - wordStart));
      projected |= startsWithKeyword(open.back(), "projc");
      units.inDegrees |= startsWithKeyword(open.back(), "geogc");
    } else if ((c == ']' || c == ')') && !open.empty()) {
      open.pop_back();
    } else if (c == ',' && open.size() >= 2 &&
               (isKeyword(open.back(), "unit") || isKeyword(open.back(), "lengthunit"))) {
      const bool ofAxis = open.size() >= 3 && isKeyword(open.end()[-2], "axis");
      const std::string_view owner = open.end()[ofAxis ? -3 : -2];
      const std::string_view rest = text.substr(min(text.find_first_not_of(" \t\r\n", at + 1), text.size()));
      for (const auto& [keyword, metres] : {std::pair{"projc", &units.across},
                                            {"local_cs", &units.across},
                                            {"engcrs", &units.across},
                                            {"geoccs", &units.across},
                                            {"vert", &units.up}}) {
        // Where no number follows, this leaves the value as it is.
        if (startsWithKeyword(owner, keyword))
          fast_float::from_chars(rest.data(), rest.data() + rest.size(), *metres);
      }
    }
    if (c != '_' && (toLower(c) < 'a' || toLower(c) > 'z')) wordStart = at + 1;
  }
  units.inDegrees &= !projected;
  return units;
}

}  // namespace

std::string unitOfLas(Job& job, const LasHeader& header) {
  const Array<uint8_t> wkt = header.record(LasRecord::wkt);
  const std::string_view text = fixedText(wkt.data(), wkt.size());
  const auto [across, up, inDegrees] =
      text.find('[') != text.npos ? unitsOfWkt(text) : unitsOfGeoKeys(header.record(LasRecord::geoKeys));
  if (inDegrees) {
    job.warn(
        "x and y are longitude and latitude in degrees, so the shape is distorted. Project the file first.");
    return "";
  }
  if (across == 0) return "";
  // This takes the two kinds of foot as one.
  const auto isNear = [](double a, double b) { return std::fabs(a / b - 1) < 1e-5; };
  if (up != 0 && !isNear(up, across)) {
    job.warn("x and y are in units of " + formatNumber(across, 4) + " m, but z of " + formatNumber(up, 4) +
             " m, so heights are out of scale.");
    return "";
  }
  if (std::fabs(across - kSurveyFoot) < 1e-7)
    job.warn(
        "The unit is the US survey foot. It is taken as the foot, which is two parts in a million shorter.");
  for (const auto& [metres, name] : {std::pair{1.0, "meter"},
                                     {kFoot, "foot"},
                                     {0.01, "centimeter"},
                                     {0.001, "millimeter"},
                                     {0.0254, "inch"}}) {
    if (isNear(across, metres)) return name;
  }
  job.warn("Left out the unit, which is " + formatNumber(across, 6) + " m.");
  return "";
}

}  // namespace meshlens::io
