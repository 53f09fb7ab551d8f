#include "base/yaml/encoding.h"

#include <iconv.h>

#include <algorithm>

#include "base/text.h"

namespace scrim::inline base {
namespace {

Result<std::string> ConvertToUtf8(const std::string& file, const char* encoding,
                                  std::string bytes) {
  iconv_t converter = iconv_open("UTF-8", encoding);
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return Fail("{}:1:1: this system cannot read UTF-16; save the file as UTF-8", file);
  std::string text(bytes.size() / 2 * 3, '\0');
  char* in = bytes.data();
  char* out = text.data();
  std::size_t in_left = bytes.size();
  std::size_t out_left = text.size();
  iconv(converter, &in, &in_left, &out, &out_left);
  iconv_close(converter);
  text.resize(text.size() - out_left);
  if (in_left == 0) return text;
  return Fail("{}:{}:{}: the UTF-16 text is damaged or cut off here", file,
              std::ranges::count(text, '\n') + 1, text.size() - text.rfind('\n'));
}

}  // namespace

Result<std::string> DecodeText(const std::string& file, std::string bytes) {
  // Per the YAML spec, UTF-16 starts with a byte-order mark or an ASCII character and a zero byte.
  const bool big_endian = bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0');
  if (big_endian || bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1) {
    ASSIGN_OR_RETURN(bytes,
                     ConvertToUtf8(file, big_endian ? "UTF-16BE" : "UTF-16LE", std::move(bytes)));
  }
  ReplaceAll(bytes, "\r\n", "\n");
  ReplaceAll(bytes, "\r", "\n");
  ReplaceAll(bytes, "\n\uFEFF", "\n");  // Files joined with `cat` each have a BOM.
  if (bytes.starts_with("\uFEFF")) bytes.erase(0, 3);
  return bytes;
}

}  // namespace scrim::inline base
