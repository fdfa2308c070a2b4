#pragma once

#include <array>
#include <string_view>

#include "io/source.hpp"

namespace meshlens::io {

enum class Format {
  stl,
  obj,
  ply,
  off,
  xyz,
  pts,
  csv,
  pcd,
  las,
  laz,
  vtk,
  msh,
  gltf,
  glb,
  threeMf,
  vtp,
  vtu,
  step,
  iges,
  fbx,
  dae,
  usd,
  usda,
  usdz
};

/// Each format's file extension.
inline constexpr std::array<std::string_view, 24> kFormatNames{
    "stl",  "obj", "ply", "off", "xyz", "pts",  "csv",  "pcd", "las", "laz", "vtk",  "msh",
    "gltf", "glb", "3mf", "vtp", "vtu", "step", "iges", "fbx", "dae", "usd", "usda", "usdz"};

inline bool isNative(Format format) { return format <= Format::msh; }

/// The format by content, else by the extension (lower case, without the dot). A file that is something else
/// is refused, by its name where it has a known one.
Format detectFormat(const Job& job, const Source& source, std::string_view extension);

/// Whether the bytes could be the start of a text file.
bool looksLikeText(std::string_view head);

}  // namespace meshlens::io
