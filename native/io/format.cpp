#include "io/format.hpp"

#include <optional>

#include "io/off/off.hpp"
#include "io/scanner.hpp"
#include "io/stl/stl.hpp"
#include "io/xyz/layout.hpp"

namespace meshlens::io {
namespace {

using namespace std::string_view_literals;

constexpr size_t kSampleBytes = 64 << 10;

struct Signature {
  std::string_view start;
  std::string_view description;
};

constexpr std::string_view kObjectFile = "a compiler's object file, not a mesh";
constexpr std::string_view kSubtitles = "a subtitle file, not a mesh";
constexpr std::string_view kUtf16 = "UTF-16 text. Save it as UTF-8";
constexpr std::string_view kWebPage = "a web page, not a mesh. Download the raw file instead";

constexpr Signature kBinarySignatures[] = {
    {"\xff\xfe", kUtf16},
    {"\xfe\xff", kUtf16},
    {"\177ELF", kObjectFile},
    {"BC\xc0\xde", kObjectFile},
    {"\xcf\xfa\xed\xfe", kObjectFile},
    {"\x89PNG", "a PNG image, not a mesh"},
    {"\xff\xd8\xff", "a JPEG image, not a mesh"},
    {"GIF8", "a GIF image, not a mesh"},
    {"%PDF-", "a PDF document, not a mesh"},
    {"\x1f\x8b\x08", "compressed with gzip. Unpack it first"},
    {"\x28\xb5\x2f\xfd", "compressed with Zstandard. Unpack it first"},
    {"\3757zXZ", "compressed with xz. Unpack it first"},
    {"7z\xbc\xaf", "a 7-Zip archive. Unpack it first"},
    {"Rar!", "a RAR archive. Unpack it first"},
    {"\0\5\26\7"sv, "the metadata that macOS keeps beside a file, not a mesh"},
    {"\x93NUMPY", "a NumPy array, not a mesh"},
    {"BLENDER", "a Blender project, which Mesh Lens does not read. Export it as glTF or OBJ"},
};

/// The machine types that start a COFF object file. They are short, so they count only for ".obj".
constexpr std::string_view kCoffStarts[] = {"\x4c\x01", "\x64\x86", "\x64\xaa", "\xc4\x01", "\0\0\xff\xff"sv};

/// In lower case.
constexpr Signature kTextSignatures[] = {
    {"version https://git-lfs", "a Git LFS pointer, not the mesh itself. Run \"git lfs pull\" to fetch it"},
    {"/annex/objects/", "a git-annex pointer, not the mesh itself. Run \"git annex get\" to fetch it"},
    {"<!doctype html", kWebPage},
    {"<html", kWebPage},
    {"<?xml", "an XML document, not a mesh that Mesh Lens reads"},
    {"$font", kSubtitles},
    {"~v", "a well log in the Log ASCII Standard, not a point cloud"},
};

[[noreturn]] void refuseAs(std::string_view description) { refuse("is " + std::string(description)); }

/// "00:00:12:04", as Spruce subtitles start each line.
bool isTimeCode(std::string_view word) {
  return word.size() >= 11 && isDigit(word[0]) && word[2] == ':' && word[5] == ':' && isDigit(word[10]);
}

/// These start as text, whatever follows.
std::optional<Format> simulationFormatOf(std::string_view start) {
  start.remove_prefix(min(start.size(), start.find_first_not_of(" \t\r\n")));
  if (startsWithKeyword(start, "# vtk datafile")) return Format::vtk;
  if (startsWithKeyword(start, "$meshformat")) return Format::msh;
  const size_t root = start.starts_with('<') ? start.find("<VTKFile") : start.npos;
  if (root == start.npos) return {};
  const std::string_view tag = start.substr(root, start.find('>', root) - root);
  return tag.find("PolyData") == tag.npos ? Format::vtu : Format::vtp;
}

/// The first line of an IGES file has 72 free columns, an S, and the number 1 in seven more.
bool isIges(std::string_view start) {
  return start.size() >= 80 && start.find_first_of("\r\n") >= 80 && start[72] == 'S' && start[79] == '1' &&
         start.find_first_not_of(" 0", 73) == 79;
}

std::optional<Format> sceneFormatOf(std::string_view start) {
  if (isIges(start)) return Format::iges;
  start.remove_prefix(min(start.size(), start.find_first_not_of(" \t\r\n")));
  const auto has = [&](std::string_view first, std::string_view mark) {
    return start.starts_with(first) && start.find(mark) != start.npos;
  };
  if (startsWithKeyword(start, "iso-10303-21") || has("/*", "ISO-10303-21")) return Format::step;
  if (start.starts_with("; FBX") || has(";", "FBXHeaderExtension") || start.starts_with("FBXHeaderExtension"))
    return Format::fbx;
  if (has("<", "<COLLADA")) return Format::dae;
  if (start.starts_with("#usda")) return Format::usda;
  return {};
}

/// A USDZ archive starts with its scene, whose name follows a header of 30 bytes.
bool isUsdz(std::string_view zip) {
  if (zip.size() < 30) return false;
  const std::string_view name = zip.substr(30, static_cast<uint8_t>(zip[26]));
  return name.ends_with(".usd") || name.ends_with(".usda") || name.ends_with(".usdc");
}

/// Tables of points have no mark of their own.
std::optional<Format> tableFormatOf(std::string_view extension) {
  if (extension == "xyz") return Format::xyz;
  if (extension == "pts") return Format::pts;
  if (extension == "csv") return Format::csv;
  return {};
}

/// Whether one of the first lines lists the fields, and a later one says how they are encoded.
bool hasPcdHeader(const Text& sample) {
  Scanner scanner(sample, sample.begin());
  bool hasFields = false;
  for (int line = 0; line < 12 && scanner.skipEmptyLines(sample.end()); ++line, scanner.nextLine()) {
    const std::string_view word = scanner.word();
    if (hasFields && isKeyword(word, "data")) return true;
    hasFields |= isKeyword(word, "fields") || isKeyword(word, "columns");
  }
  return false;
}

/// With `maybeTable`, the first line may be a title, which can start with any word.
std::optional<Format> formatOfText(const Text& sample, bool isText, bool maybeTable) {
  if (hasPcdHeader(sample)) return Format::pcd;
  if (const auto format = simulationFormatOf({sample.begin(), sample.end()})) return format;
  if (const auto format = sceneFormatOf({sample.begin(), sample.end()})) return format;
  Scanner scanner(sample, sample.begin());
  if (!scanner.skipEmptyLines(sample.end())) return {};
  const std::string_view start(scanner.at, sample.end());
  const std::string_view first = scanner.word();
  if (isKeyword(first, "ply") && (isText || scanner.atLineEnd())) return Format::ply;
  if (const auto keyword = parseOffKeyword(first);
      keyword && (isText || startsWithKeyword(scanner.word(), "binary"))) {
    return Format::off;
  }
  if (!isText) return {};

  for (const Signature& signature : kTextSignatures) {
    if (startsWithKeyword(start, signature.start)) refuseAs(signature.description);
  }
  if (first.starts_with('{')) return Format::gltf;
  if (maybeTable && start.find("endfacet") == start.npos && start.find("\nv ") == start.npos) return {};
  if (startsWithKeyword(first, "solid") || isKeyword(first, "facet")) return Format::stl;
  for (scanner.at = start.data(); scanner.skipEmptyLines(sample.end()); scanner.nextLine()) {
    const std::string_view word = scanner.word();
    if (isKeyword(word, "v") || isKeyword(word, "mtllib")) return Format::obj;
    if (isTimeCode(word)) refuseAs(kSubtitles);
  }
  return {};
}

}  // namespace

bool looksLikeText(std::string_view head) {
  // Enough to take in the count of a binary STL file, and its first triangles.
  head = head.substr(0, 256);
  if (!head.empty() && isControl(head.back())) head.remove_suffix(1);
  return std::ranges::none_of(head, isControl);
}

Format detectFormat(const Job& job, const Source& source, std::string_view extension) {
  if (source.size() == 0) refuse("is empty");
  const std::string head = source.head(1024);
  // A binary STL file may start with anything, and only its size gives it away.
  if (hasBinaryStlSize(head, source.size())) return Format::stl;
  // The top bits of the point format mark compression.
  if (head.starts_with("LASF") && !looksLikeText(head))
    return head.size() > 104 && head[104] & 0xc0 ? Format::laz : Format::las;
  if (head.starts_with("glTF")) return Format::glb;
  if (head.starts_with("PK\3\4") || head.starts_with("PK\5\6"))
    return isUsdz(head) || extension == "usdz" ? Format::usdz : Format::threeMf;
  if (head.starts_with("Kaydara FBX")) return Format::fbx;
  if (head.starts_with("PXR-USDC")) return Format::usd;
  for (const Signature& signature : kBinarySignatures) {
    if (head.starts_with(signature.start)) refuseAs(signature.description);
  }
  // The EBU's format starts with a code page and a frame rate, as in "850STL25.01".
  if (head.size() > 11 && head.substr(3, 3) == "STL" && head.substr(8, 3) == ".01") refuseAs(kSubtitles);

  const bool isText = looksLikeText(head);
  const std::optional<Format> table = tableFormatOf(extension);
  const Text sample(job, source, kSampleBytes);
  if (const auto format = formatOfText(sample, isText, table.has_value())) return *format;
  if (source.size() <= kSampleBytes &&
      std::all_of(sample.begin(), sample.end(), [](char c) { return c == '\n' || isBlank(c); })) {
    refuse("is empty");
  }

  const bool coff =
      std::ranges::any_of(kCoffStarts, [&](std::string_view start) { return head.starts_with(start); });
  if (extension == "obj" && coff && !isText) refuseAs(kObjectFile);
  if (extension == "stl") return Format::stl;
  if (extension == "obj") return Format::obj;
  if (extension == "off") return Format::off;
  if (extension == "vtk") return Format::vtk;
  if (extension == "msh") return Format::msh;
  if (extension == "pcd") return Format::pcd;
  if (extension == "las" || extension == "laz") return Format::las;
  if (table && isText) return *table;
  if (table)
    refuse("is not text, as a table of points is: " + bytePlace(0) + " starts " + quoted(head.substr(0, 16)));
  if (extension.empty() && isText && xyz::looksLikePoints(sample)) return Format::xyz;
  refuse("is not a mesh in a format that Mesh Lens reads: " + bytePlace(0) + " starts " +
         quoted(head.substr(0, 16)));
}

}  // namespace meshlens::io
