#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>
#include <streambuf>

#include "base/yaml/parsers.h"

namespace scrim::inline base {
namespace {

/// Hands the text to yaml-cpp in pieces, and ends early when too many brackets have opened without
/// an event.
class Feed final : public std::streambuf {
 public:
  explicit Feed(std::string_view text) : rest_(text) {}

  void NoteEvent() { brackets_ahead_ = 0; }

  /// Why the input ended early; empty if it did not.
  const std::string& refusal() const { return refusal_; }

 private:
  static constexpr std::size_t kPieceBytes = 16 << 10;
  // Far above kMaxNesting, because brackets inside a string count here too.
  static constexpr std::ptrdiff_t kMaxBracketsAhead = 100'000;

  int_type underflow() override {
    if (brackets_ahead_ > kMaxBracketsAhead)
      refusal_ = fmt::format("nesting is deeper than the limit of {}", kMaxNesting);
    if (!refusal_.empty() || (rest_.empty() && ended_)) return traits_type::eof();
    // yaml-cpp accepts a quote that the file never closes, but not one that meets a document
    // marker.
    ended_ = rest_.empty();
    piece_ = rest_.substr(0, kPieceBytes);
    rest_.remove_prefix(piece_.size());
    if (ended_) piece_ = at_line_start_ ? "---\n" : "\n---\n";
    at_line_start_ = piece_.back() == '\n';
    for (const char c : piece_) {
      if (c == '[' || c == '{') ++brackets_ahead_;
      if (c == ']' || c == '}') --brackets_ahead_;
    }
    setg(piece_.data(), piece_.data(), piece_.data() + piece_.size());
    return traits_type::to_int_type(piece_[0]);
  }

  std::string_view rest_;
  std::string piece_;
  bool at_line_start_ = true;
  bool ended_ = false;
  std::ptrdiff_t brackets_ahead_ = 0;
  std::string refusal_;
};

Position PositionOf(const YAML::Mark& mark) {
  return {std::max(mark.line, 0) + 1, std::max(mark.column, 0) + 1};
}

/// An exception is the only way to stop yaml-cpp. It never leaves this file.
struct Stop {
  Error error;
};

class YamlEvents final : public YAML::EventHandler {
 public:
  YamlEvents(TreeBuilder& builder, Feed& feed) : builder_(builder), feed_(feed) {}

  /// Where the last event was.
  Position position() const { return position_; }

  void OnDocumentStart(const YAML::Mark& mark) override {
    // On a token that fits nowhere, as in `, a`, yaml-cpp yields empty documents for ever.
    if (mark.pos == document_start_)
      Check(builder_.FailAt(At(mark), "bad YAML: nothing can start with this character"));
    document_start_ = mark.pos;
  }
  void OnDocumentEnd() override {}
  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Check(builder_.Scalar(Json(), At(mark), anchor));
  }
  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    Check(builder_.Alias(anchor, At(mark)));
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Check(builder_.YamlScalar(tag, text, At(mark), anchor));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    Check(builder_.Open(Json::array(), At(mark), anchor));
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    Check(builder_.Open(Json::object(), At(mark), anchor));
  }
  void OnSequenceEnd() override { Check(builder_.Close()); }
  void OnMapEnd() override { Check(builder_.Close()); }

 private:
  Position At(const YAML::Mark& mark) {
    position_ = PositionOf(mark);
    if (!feed_.refusal().empty()) Check(builder_.FailAt(position_, feed_.refusal()));
    feed_.NoteEvent();
    return position_;
  }

  static void Check(Result<void> result) {
    if (!result) throw Stop{std::move(result.error())};
  }

  TreeBuilder& builder_;
  Feed& feed_;
  Position position_;
  int document_start_ = -1;
};

/// The start of the first line whose indentation holds a tab, within a line of `near`.
std::optional<Position> FindTabIndent(std::string_view text, Position near) {
  for (int line = 1; line <= near.line + 1 && !text.empty(); ++line) {
    const std::size_t indent = text.find_first_not_of(' ');
    if (line >= near.line && indent != std::string_view::npos && text[indent] == '\t') {
      return Position{line, static_cast<int>(indent) + 1};
    }
    text.remove_prefix(std::min(text.find('\n'), text.size() - 1) + 1);
  }
  return std::nullopt;
}

}  // namespace

Result<void> ParseShortYamlText(std::string_view text, TreeBuilder& builder) {
  Feed feed(text);
  std::istream input(&feed);
  YamlEvents events(builder, feed);
  try {
    YAML::Parser parser(input);
    while (parser.HandleNextDocument(events)) {
    }
  } catch (const Stop& stop) {
    return tl::unexpected(stop.error);
  } catch (const YAML::Exception& error) {
    if (!feed.refusal().empty()) return builder.FailAt(events.position(), feed.refusal());
    if (error.msg == YAML::ErrorMsg::DOC_IN_SCALAR) {
      return builder.FailAt(events.position(),
                            "bad YAML: a quote here or just below is never closed");
    }
    if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW ||
        error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW) {
      return builder.FailAt(events.position(),
                            "bad YAML: a comma or closing bracket is missing after this");
    }
    if (const auto tab = FindTabIndent(text, PositionOf(error.mark))) {
      return builder.FailAt(*tab, "bad YAML: indent with spaces, not tabs");
    }
    const bool stray = error.msg == YAML::ErrorMsg::UNKNOWN_TOKEN;
    return builder.FailAt(
        PositionOf(error.mark),
        "bad YAML: " + (stray ? "a value with this character needs quotes" : error.msg));
  }
  if (!feed.refusal().empty()) return builder.FailAt(events.position(), feed.refusal());
  return {};
}

}  // namespace scrim::inline base
