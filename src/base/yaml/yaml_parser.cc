#include <yaml.h>

#include <map>
#include <memory>

#include "base/yaml/parsers.h"
#include "base/yaml/scalar.h"
#include "base/yaml/yaml_input.h"

namespace scrim::inline base {
namespace {

/// The limit on the expansion of a file's aliases. Each value counts as its text plus 64 bytes.
constexpr std::size_t kMaxAliasBytes = std::size_t{128} << 20;
constexpr std::size_t kBytesPerValue = 64;

const char* Chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

TextPosition PositionAt(const yaml_mark_t& mark) {
  return {static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
}

/// Passes libyaml's events to the builder. Events inside anchors are recorded once, however the
/// anchors nest, and an alias replays them.
class YamlEventHandler {
 public:
  YamlEventHandler(const YamlInput& input, DocumentBuilder& builder)
      : input_(input), builder_(builder) {}

  /// `lacks_colon` is whether the event is a key in braces that no colon follows.
  Result<void> OnEvent(const yaml_event_t& event, bool lacks_colon) {
    const TextPosition position = PositionAt(event.start_mark);
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        StartValue(event.data.scalar.anchor);
        RETURN_IF_ERROR(OnScalar(event, lacks_colon));
        return EndValue();
      case YAML_ALIAS_EVENT:
        return OnAlias(Chars(event.data.alias.anchor), position);
      case YAML_MAPPING_START_EVENT:
        StartValue(event.data.mapping_start.anchor);
        return RecordAndForward({BuilderEvent::kOpen, Json::object()}, position);
      case YAML_SEQUENCE_START_EVENT:
        StartValue(event.data.sequence_start.anchor);
        return RecordAndForward({BuilderEvent::kOpen, Json::array()}, position);
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
        RETURN_IF_ERROR(RecordAndForward({BuilderEvent::kClose}, position));
        return EndValue();
      default:  // The start or end of a document.
        anchors_.clear();
        recorded_.clear();
        return {};
    }
  }

 private:
  struct BuilderEvent {
    enum Type { kScalar, kMergeKey, kOpen, kClose } type;
    Json value;
  };

  /// A range of `recorded_`. It is empty until the anchored value has ended.
  struct Anchor {
    std::size_t begin = 0;
    std::size_t end = 0;
  };

  void StartValue(const yaml_char_t* name) {
    open_values_.emplace_back();
    if (name == nullptr) return;
    open_values_.back() = std::make_shared<Anchor>(Anchor{recorded_.size(), recorded_.size()});
    anchors_[Chars(name)] = open_values_.back();
    ++open_anchors_;
  }

  Result<void> EndValue() {
    if (open_values_.back() != nullptr) {
      open_values_.back()->end = recorded_.size();
      --open_anchors_;
    }
    open_values_.pop_back();
    return {};
  }

  Result<void> RecordAndForward(BuilderEvent event, TextPosition position) {
    if (open_anchors_ > 0) recorded_.push_back(event);
    if (event.type == BuilderEvent::kOpen) return builder_.Open(std::move(event.value), position);
    if (event.type == BuilderEvent::kClose) return builder_.Close();
    return builder_.Scalar(std::move(event.value), position, event.type == BuilderEvent::kMergeKey);
  }

  Result<void> OnScalar(const yaml_event_t& event, bool lacks_colon) {
    const auto& scalar = event.data.scalar;
    const TextPosition position = PositionAt(event.start_mark);
    const bool plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    std::string text = input_.Unmask({Chars(scalar.value), scalar.length},
                                     scalar.style == YAML_DOUBLE_QUOTED_SCALAR_STYLE);
    if (plain && lacks_colon && text.find(':') != std::string::npos) {
      // What follows the colon is left out, as it may be a secret.
      const Error error = builder_
                              .FailAt(position, "a space is missing after " +
                                                    Quote(text.substr(0, text.find(':') + 1)))
                              .value();
      if (text.find(':') + 1 < text.size()) return tl::unexpected(error);
      builder_.RefuseInKubernetesObject(error);  // To kubectl, `{a:}` has the key `a:`.
      text.pop_back();
    }
    std::string_view tag = plain ? "?" : "!";
    if (scalar.tag != nullptr) tag = Chars(scalar.tag);
    Result<Json> value = ResolveScalar(tag, text);
    if (!value) return builder_.FailAt(position, value.error().message);
    const bool merges = text == "<<" && (tag == "?" || tag == "tag:yaml.org,2002:merge");
    return RecordAndForward(
        {merges ? BuilderEvent::kMergeKey : BuilderEvent::kScalar, std::move(*value)}, position);
  }

  Result<void> OnAlias(const std::string& name, TextPosition position) {
    if (!anchors_.contains(name))
      return builder_.FailAt(
          position,
          "bad YAML: no anchor above has this alias's name; quote a value that starts with *");
    const Anchor anchor = *anchors_.at(name);
    if (anchor.begin == anchor.end)
      return builder_.FailAt(position, "this alias is inside its own anchor");
    for (const BuilderEvent& event :
         std::span(recorded_).subspan(anchor.begin, anchor.end - anchor.begin))
      alias_bytes_ +=
          event.type == BuilderEvent::kClose ? 0 : kBytesPerValue + event.value.text().size();
    if (alias_bytes_ > kMaxAliasBytes) {
      return builder_.FailAt(
          position, fmt::format("aliases expand past the limit of {} MiB", kMaxAliasBytes >> 20));
    }
    for (std::size_t i = anchor.begin; i < anchor.end; ++i)
      RETURN_IF_ERROR(RecordAndForward(recorded_[i], position));
    return {};
  }

  const YamlInput& input_;
  DocumentBuilder& builder_;
  std::map<std::string, std::shared_ptr<Anchor>> anchors_;
  std::vector<std::shared_ptr<Anchor>> open_values_;  // The anchor of each open value, or null.
  int open_anchors_ = 0;
  std::vector<BuilderEvent> recorded_;
  std::size_t alias_bytes_ = 0;
};

tl::unexpected<Error> DescribeParseError(const yaml_parser_t& parser, const YamlInput& input,
                                         const DocumentBuilder& builder) {
  const std::string problem = parser.problem != nullptr ? parser.problem : "out of memory";
  const std::string context = parser.context != nullptr ? parser.context : "";
  const auto problem_contains = [&problem](const char* words) {
    return problem.find(words) != std::string::npos;
  };
  const auto fail = [&builder](const yaml_mark_t& mark, const std::string& cause) {
    return builder.FailAt(PositionAt(mark), "bad YAML: " + cause);
  };
  if (parser.error == YAML_READER_ERROR) {
    return builder.FailAt(
        input.PositionAt(parser.problem_offset),
        problem_contains("control")
            ? fmt::format("control character 0x{:02X}; is this a text file?", parser.problem_value)
            : "this is not UTF-8; save the file as UTF-8");
  }
  if (problem_contains("tab character") ||
      (problem_contains("cannot start any token") && *parser.buffer.pointer == '\t'))
    return fail(parser.problem_mark, "indent with spaces, not tabs");
  if (problem_contains("cannot start any token"))
    return fail(parser.problem_mark, "a value with this character needs quotes");
  if (problem_contains("unexpected ':'"))
    return fail(parser.problem_mark, "a space is missing after the colon");
  if (problem_contains("expected ':'"))
    return fail(parser.context_mark, "this key lacks its colon, or the space after it");
  if (problem_contains("mapping values are not allowed"))
    return fail(parser.problem_mark,
                "no key can end here; quote the value, or mend the indentation or a missing space "
                "after a colon above");
  if (problem_contains("alphabetic or numeric"))
    return fail(parser.problem_mark,
                "an anchor's name takes ASCII letters, digits and -_. alone; quote a value that "
                "starts with & or *");
  if (problem_contains("<document start>"))
    return fail(
        parser.problem_mark,
        "the document has ended before this, and kubectl would skip it; start another with ---");
  if (context.ends_with("quoted scalar") && problem_contains("found unexpected"))
    return fail(parser.context_mark, "a quote here is never closed");
  if (problem_contains("expected ','"))
    return fail(
        parser.problem_mark,
        fmt::format("a comma or closing bracket is missing, inside the brackets from line {}",
                    parser.context_mark.line + 1));
  if (context.empty()) return fail(parser.problem_mark, problem);
  return fail(parser.problem_mark,
              fmt::format("{}, {} on line {}", problem, context, parser.context_mark.line + 1));
}

}  // namespace

Result<void> ParseYamlText(std::string_view text, DocumentBuilder& builder) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) return builder.FailAt({}, "out of memory");
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> end(&parser, yaml_parser_delete);
  const auto read = [](void* input, unsigned char* buffer, std::size_t size, std::size_t* count) {
    *count = static_cast<YamlInput*>(input)->Read({buffer, size});
    return 1;
  };
  YamlInput input(text);
  yaml_parser_set_input(&parser, read, &input);
  yaml_parser_set_encoding(&parser, YAML_UTF8_ENCODING);
  YamlEventHandler events(input, builder);
  for (yaml_event_t event; yaml_parser_parse(&parser, &event) != 0;) {
    if (event.type == YAML_STREAM_END_EVENT) return {};
    const Result<void> handled =
        events.OnEvent(event, parser.state == YAML_PARSE_FLOW_MAPPING_EMPTY_VALUE_STATE);
    yaml_event_delete(&event);
    RETURN_IF_ERROR(handled);
  }
  return DescribeParseError(parser, input, builder);
}

}  // namespace scrim::inline base
