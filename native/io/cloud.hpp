// Steps that the readers of point clouds share.
#pragma once

#include "io/assembly.hpp"

namespace meshlens::io {

/// The name, or one like it where the mesh has it already or it would give the values a meaning.
std::string freeName(const Mesh& mesh, std::string name, Domain domain);

/// Adds a property of the vertices. It keeps the doubles where floats would lose digits.
void addScalar(const Job& job, Mesh& mesh, const std::string& name, const Array<double>& values,
               ScalarType stored);

/// Drops the points that are not finite with a warning, since a depth camera writes NaN for each pixel that
/// it could not measure. Returns false, and leaves the cloud as it is, if that would drop all.
bool dropStrayPoints(Job& job, Mesh& cloud);

}  // namespace meshlens::io
