#include "io/ply/ply_header.hpp"

#include "io/scanner.hpp"

namespace meshlens::io {
namespace {

PlyType parseType(Scanner& scanner) {
  constexpr std::string_view kSizedNames[] = {"int8",   "uint8",   "int16",   "uint16", "int32",
                                              "uint32", "float32", "float64", "long",   "ulong"};
  const std::string_view word = scanner.word();
  for (size_t type = 0; type < std::size(kSizedNames); ++type) {
    if (isKeyword(word, kPlyTypeNames[type]) || isKeyword(word, kSizedNames[type]))
      return static_cast<PlyType>(type);
  }
  scanner.at = word.data();
  scanner.failExpecting("a type such as \"float\" or \"uchar\"");
}

PlyHeader::Encoding parseEncoding(Scanner& scanner) {
  const std::string_view word = scanner.word();
  if (isKeyword(word, "ascii")) return PlyHeader::Encoding::text;
  if (isKeyword(word, "binary_little_endian")) return PlyHeader::Encoding::littleEndian;
  if (isKeyword(word, "binary_big_endian")) return PlyHeader::Encoding::bigEndian;
  scanner.at = word.data();
  scanner.failExpecting("ascii, binary_little_endian or binary_big_endian");
}

PlyProperty parseProperty(Scanner& scanner) {
  PlyProperty property;
  if (isKeyword(Scanner(scanner).word(), "list")) {
    scanner.word();
    property.lengthType = parseType(scanner);
  }
  property.type = parseType(scanner);
  const std::string_view name = scanner.atLineEnd() ? "" : scanner.rest();
  if (name.empty()) scanner.failExpecting("the property's name");
  // The format's own description writes its remarks in braces.
  property.name = name.substr(0, min(name.find(" {"), name.find("\t{")));
  while (isBlank(property.name.back())) property.name.pop_back();
  return property;
}

template <class Declaration>
void declare(const Scanner& scanner, std::vector<Declaration>& declarations, Declaration declaration) {
  if (declarations.size() == kMaxDeclarations)
    scanner.fail("past the limit of " + formatCount(kMaxDeclarations) + " elements or properties");
  declarations.push_back(std::move(declaration));
}

/// Binary data may start with a line feed or a carriage return, so the last line is taken to end as the first
/// does.
uint64_t startOfBinaryData(const Source& source, uint64_t afterFirstWord, uint64_t afterLastWord) {
  const std::string raw = source.head(afterLastWord + 256);
  const auto lineEnd = [&](uint64_t from) { return min(raw.find_first_of("\r\n", from), raw.size()); };
  const size_t first = lineEnd(afterFirstWord), last = lineEnd(afterLastWord);
  const bool loneReturns = raw[first] == '\r' && raw[first + 1] != '\n';
  return min<uint64_t>(source.size(), last + (!loneReturns && raw.compare(last, 2, "\r\n") == 0 ? 2 : 1));
}

}  // namespace

std::string PlyElement::plural() const {
  if (isKeyword(name, "vertex")) return "vertices";
  if (isKeyword(name, "point")) return "points";
  return isKeyword(name, "face") ? "faces" : quoted(name) + " elements";
}

PlyHeader readPlyHeader(const Job& job, const Source& source) {
  const Text text(job, source, kMaxHeaderBytes);
  Scanner scanner(text, text.begin());
  if (!scanner.skipEmptyLines(text.end()) || !isKeyword(scanner.word(), "ply"))
    scanner.fail("a PLY file starts with \"ply\"");
  const uint64_t afterFirstWord = text.offsetOf(scanner.at);

  PlyHeader header;
  bool hasFormat = false;
  for (scanner.nextLine(); scanner.skipEmptyLines(text.end()); scanner.nextLine()) {
    // Any other line is passed over: exporters have written remarks without "comment".
    const std::string_view keyword = scanner.word();
    if (!startsWithKeyword(keyword, "comment")) scanner.refuseNoBreakSpace(keyword);
    if (isKeyword(keyword, "format")) {
      header.encoding = parseEncoding(scanner);
      hasFormat = true;
    } else if (isKeyword(keyword, "element")) {
      declare(scanner, header.elements, {std::string(scanner.word()), scanner.count(), {}});
    } else if (isKeyword(keyword, "property")) {
      if (header.elements.empty()) scanner.fail("a property comes before any element");
      declare(scanner, header.elements.back().properties, parseProperty(scanner));
    } else if (isKeyword(keyword, "comment")) {
      if (isKeyword(scanner.word(), "texturefile")) header.textureFiles.emplace_back(scanner.rest());
    } else if (isKeyword(keyword, "end_header")) {
      if (!hasFormat) scanner.fail("the header has no \"format\" line");
      header.size = text.offsetOf(scanner.at);
      if (header.encoding != PlyHeader::Encoding::text)
        header.size = startOfBinaryData(source, afterFirstWord, header.size);
      return header;
    }
  }
  if (source.size() > kMaxHeaderBytes)
    refuse("has no \"end_header\" within the limit of " + formatBytes(kMaxHeaderBytes));
  refuse("ends before \"end_header\" (" + text.place(text.end()) + "). Is it truncated?");
}

}  // namespace meshlens::io
