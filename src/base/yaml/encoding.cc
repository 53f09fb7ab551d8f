#include "base/yaml/encoding.h"

#include <iconv.h>

#include <algorithm>
#include <string_view>

namespace scrim::inline base {
namespace {

constexpr std::string_view kByteOrderMark = "\xEF\xBB\xBF";

tl::unexpected<Error> FailAfter(const std::string& file, std::string_view good,
                                std::string_view cause) {
  const Position position = PositionAfter(good);
  return Fail("{}:{}:{}: {}", file, position.line, position.column, cause);
}

// Without a mark, the zero byte of a first ASCII character gives UTF-16 away.
const char* Utf16Variant(std::string_view bytes) {
  if (bytes.size() < 2) return nullptr;
  if (bytes.starts_with("\xFF\xFE") || (bytes[0] != 0 && bytes[1] == 0)) return "UTF-16LE";
  if (bytes.starts_with("\xFE\xFF") || (bytes[0] == 0 && bytes[1] != 0)) return "UTF-16BE";
  return nullptr;
}

Result<std::string> FromUtf16(const std::string& file, const char* variant, std::string bytes) {
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv_t converter = iconv_open("UTF-8", variant);
  if (reinterpret_cast<std::intptr_t>(converter) == -1) {
    return FailAfter(file, "", "this system cannot read UTF-16; save the file as UTF-8");
  }
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  if (in_left > 0) return FailAfter(file, text, "the UTF-16 text is damaged or cut off here");
  return text;
}

/// The length of the well-formed UTF-8 sequence of two or more bytes at the start, or 0.
std::size_t SequenceLength(std::string_view text) {
  const auto byte = [text](std::size_t i) { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  const std::size_t length = 2 + (lead >= 0xE0 ? 1 : 0) + (lead >= 0xF0 ? 1 : 0);
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  unsigned code = lead & (0x7FU >> length);
  for (std::size_t i = 1; i < length; ++i) {
    if ((byte(i) & 0xC0) != 0x80) return 0;
    code = code << 6 | (byte(i) & 0x3FU);
  }
  const bool overlong = (length == 3 && code < 0x800) || (length == 4 && code < 0x10000);
  const bool surrogate = code >= 0xD800 && code <= 0xDFFF;
  return overlong || surrogate || code > 0x10FFFF ? 0 : length;
}

}  // namespace

Position PositionAfter(std::string_view text) {
  return {static_cast<int>(std::ranges::count(text, '\n')) + 1,
          static_cast<int>(text.size() - (text.rfind('\n') + 1)) + 1};
}

Result<std::string> NormalizeText(const std::string& file, std::string bytes) {
  if (const char* variant = Utf16Variant(bytes)) {
    ASSIGN_OR_RETURN(bytes, FromUtf16(file, variant, std::move(bytes)));
  }
  const std::string_view in = bytes;
  std::size_t size = 0;  // The text only shrinks, so it is rewritten in place.
  for (std::size_t i = 0; i < in.size();) {
    const auto byte = static_cast<unsigned char>(in[i]);
    if ((byte >= ' ' && byte < 0x80) || byte == '\n' || byte == '\t') {
      bytes[size++] = in[i++];
    } else if (byte == '\r') {
      i += in.substr(i).starts_with("\r\n") ? 2 : 1;
      bytes[size++] = '\n';
    } else if (byte < ' ') {
      return FailAfter(file, in.substr(0, size),
                       fmt::format("control character 0x{:02X}; is this a text file?", byte));
    } else if (in.substr(i).starts_with(kByteOrderMark) && (size == 0 || in[size - 1] == '\n')) {
      i += kByteOrderMark.size();  // Files joined with `cat` have one at the start of each.
    } else if (const std::size_t length = SequenceLength(in.substr(i)); length > 0) {
      for (const std::size_t end = i + length; i < end;) bytes[size++] = in[i++];
    } else {
      return FailAfter(file, in.substr(0, size),
                       fmt::format("byte 0x{:02X} is not UTF-8; save the file as UTF-8", byte));
    }
  }
  bytes.resize(size);
  return bytes;
}

}  // namespace scrim::inline base
