#pragma once

#include "core/value.hpp"

namespace meshlens {

/// The shape of a hole's cover: as flat as its rim allows, or continuing the surface around it, or whichever
/// suits the rim.
enum class Fill { automatic, flat, smooth };

inline Fill fillNamed(const Value& name) { return name.choice<Fill>({"auto", "flat", "smooth"}); }

}  // namespace meshlens
