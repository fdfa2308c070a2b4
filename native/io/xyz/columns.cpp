#include "io/xyz/columns.hpp"

#include <cmath>

#include "io/assembly.hpp"

namespace meshlens::io::xyz {
namespace {

/// For each role, as `plainName` spells them, the plainest first. ParaView numbers the components.
constexpr std::string_view kRoleNames[] = {
    "x points0 px posx xpos positionx xposition pointx coordx xcoord xcoordinate easting east e longitude "
    "lon lng",
    "y points1 py posy ypos positiony yposition pointy coordy ycoord ycoordinate northing north n latitude "
    "lat",
    "z points2 pz posz zpos positionz zposition pointz coordz zcoord zcoordinate elevation elev height h "
    "altitude alt",
    "red r rf colorr rgb0",
    "green g gf colorg rgb1",
    "blue b bf colorb rgb2",
    "alpha",
    "nx normalx normals0",
    "ny normaly normals1",
    "nz normalz normals2",
};

constexpr std::pair<std::string_view, const char*> kUnitSymbols[] = {
    {"m", "meter"}, {"cm", "centimeter"}, {"mm", "millimeter"}, {"ft", "foot"}, {"in", "inch"}};

std::string lettersAndDigits(std::string_view text) {
  std::string kept;
  for (const char c : text) {
    if (isDigit(c) || (toLower(c) >= 'a' && toLower(c) <= 'z') || c & 0x80) kept += toLower(c);
  }
  return kept;
}

/// Where the unit starts in "X (mm)", "x[mm]" or "x_mm", else the name's length.
size_t startOfUnit(std::string_view name) {
  const size_t last = name.find_last_of("_ /");
  const bool endsInUnit = last != name.npos && std::ranges::any_of(kUnitSymbols, [&](const auto& unit) {
                            return isKeyword(name.substr(last + 1), unit.first);
                          });
  return min(name.find_first_of("(["), endsInUnit ? last : name.size());
}

std::string plainName(std::string_view name) { return lettersAndDigits(name.substr(0, startOfUnit(name))); }

Role after(Role first, size_t steps) { return static_cast<Role>(static_cast<size_t>(first) + steps); }

bool hasRole(const std::vector<Column>& columns, Role role) {
  return std::ranges::find(columns, role, &Column::role) != columns.end();
}

bool hasThree(const std::vector<Column>& columns, Role first) {
  return hasRole(columns, first) && hasRole(columns, after(first, 1)) && hasRole(columns, after(first, 2));
}

template <class Holds>
bool allValues(const Job& job, const Array<double>& values, const Holds& holds) {
  return findFirst(job, values.size(), [&](size_t row) { return !holds(values[row]); }) == values.size();
}

/// Each row has length 1, to two printed decimals, or is a normal that could not be found.
bool areNormals(const Job& job, const Array<double>* three) {
  const size_t count = three[0].size();
  const auto square = [&](size_t row) {
    return three[0][row] * three[0][row] + three[1][row] * three[1][row] + three[2][row] * three[2][row];
  };
  return findFirst(job, count,
                   [&](size_t row) { return square(row) > 0 && std::fabs(square(row) - 1) > 0.03; }) ==
             count &&
         findFirst(job, count, [&](size_t row) { return square(row) > 0; }) < count;
}

}  // namespace

std::vector<Column> columnsNamed(const Cells& names) {
  std::vector<Column> columns;
  std::vector<std::string> plain;
  for (const std::string_view name : names) {
    columns.push_back({Role::scalar, std::string(name)});
    plain.push_back(plainName(name));
  }
  Cells spellings;
  for (size_t role = 0; role < std::size(kRoleNames); ++role) {
    splitLine(kRoleNames[role], kBlanks, spellings);
    const auto spelling = std::ranges::find_first_of(spellings, plain);
    if (spelling != spellings.end())
      columns[std::ranges::find(plain, *spelling) - plain.begin()].role = static_cast<Role>(role);
  }
  const bool coloured = hasThree(columns, Role::red), hasNormals = hasThree(columns, Role::normalX);
  for (Column& column : columns) {
    if (!isAxis(column.role) && !(column.role <= Role::alpha ? coloured : hasNormals))
      column.role = Role::scalar;
  }
  return columns;
}

bool hasAxes(const std::vector<Column>& columns) { return hasThree(columns, Role::x); }

std::string unitOfColumns(Job& job, const std::vector<Column>& columns) {
  std::vector<std::string> symbols;
  for (const auto& [role, name] : columns) {
    if (role == Role::y && plainName(name).starts_with("lat"))
      job.warn(
          "x and y are longitude and latitude in degrees, so the shape is distorted. Project the file "
          "first.");
    if (isAxis(role)) symbols.push_back(lettersAndDigits(name.substr(startOfUnit(name))));
  }
  for (const auto& [symbol, unit] : kUnitSymbols) {
    if (std::ranges::count(symbols, symbol) == 3) return unit;
  }
  return "";
}

void guessRoles(Job& job, const std::vector<Array<double>>& values, bool isPts,
                std::vector<Column>& columns) {
  const size_t first = std::ranges::find(columns, Role::z, &Column::role) - columns.begin() + 1;
  const auto isFree = [&](size_t column) {
    return column < columns.size() && columns[column].role == Role::scalar;
  };
  const auto assign = [&](size_t column, Role role) {
    for (size_t k = 0; k < 3; ++k) columns[column + k].role = after(role, k);
  };
  // From the right, since normals follow colours more often than not.
  for (size_t column = columns.size(); column-- > first;) {
    if (!isFree(column) || !isFree(column + 1) || !isFree(column + 2) || !areNormals(job, &values[column]))
      continue;
    assign(column, Role::normalX);
    break;
  }

  const auto findRun = [&](const auto& holds) {
    size_t length = 0, column = first;
    for (; column < columns.size(); ++column) {
      const bool fits = isFree(column) && allValues(job, values[column], holds);
      if (!fits && length >= 3) break;
      length = fits ? length + 1 : 0;
    }
    return std::pair{column - length, length};
  };
  auto run = findRun([](double value) { return value >= 0 && value <= 255 && value == std::floor(value); });
  if (run.second < 3) run = findRun([](double value) { return value >= 0 && value <= 1; });
  const auto [start, length] = run;
  if (length == 3) {
    assign(start, Role::red);
  } else if (length > 3 && isPts && start == first) {
    assign(start + 1, Role::red);
  } else if (length == 4 && allValues(job, values[start + 3], [](double value) { return value == 255; })) {
    assign(start, Role::red);
    columns[start + 3].role = Role::alpha;
  } else if (length > 3) {
    // Scanners put the intensity straight after z.
    const size_t red = start + (start == first);
    assign(red, Role::red);
    job.warn("Took columns " + std::to_string(red + 1) + " to " + std::to_string(red + 3) +
             " as the colour. If they are not, name the columns in a header row.");
  }
  if (isPts && isFree(first)) columns[first].name = "intensity";
}

}  // namespace meshlens::io::xyz
