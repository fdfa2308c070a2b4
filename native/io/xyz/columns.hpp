// What the columns of a table of points mean: by their names, or else by their values.
#pragma once

#include "io/xyz/cells.hpp"
#include "mesh/mesh.hpp"

namespace meshlens::io::xyz {

enum class Role { x, y, z, red, green, blue, alpha, normalX, normalY, normalZ, scalar, text };

inline bool isAxis(Role role) { return role <= Role::z; }

struct Column {
  Role role = Role::scalar;
  /// Empty where no header gives one.
  std::string name;
};

/// A role goes to the column with the plainest name for it, and only where the rest of its three is there.
std::vector<Column> columnsNamed(const Cells& names);
bool hasAxes(const std::vector<Column>& columns);

/// The unit that the names of all three axes give, as in "X (mm)", or nothing. It warns of degrees.
std::string unitOfColumns(Job& job, const std::vector<Column>& columns);

/// Gives roles to the columns after z of a table without a header. `values` has each column's numbers.
void guessRoles(Job& job, const std::vector<Array<double>>& values, bool isPts, std::vector<Column>& columns);

}  // namespace meshlens::io::xyz
