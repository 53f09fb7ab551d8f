#include <yaml.h>

#include <map>
#include <memory>

#include "base/yaml/encoding.h"
#include "base/yaml/parsers.h"

namespace scrim::inline base {
namespace {

const char* Chars(const yaml_char_t* text) { return reinterpret_cast<const char*>(text); }

Position PositionAt(const yaml_mark_t& mark) {
  return {static_cast<int>(mark.line) + 1, static_cast<int>(mark.column) + 1};
}

class LongYamlEvents {
 public:
  explicit LongYamlEvents(TreeBuilder& builder) : builder_(builder) {}

  Result<void> Take(const yaml_event_t& event) {
    const Position position = PositionAt(event.start_mark);
    switch (event.type) {
      case YAML_SCALAR_EVENT:
        return TakeScalar(event, position);
      case YAML_ALIAS_EVENT:
        return TakeAlias(Chars(event.data.alias.anchor), position);
      case YAML_MAPPING_START_EVENT:
        return builder_.Open(Json::object(), position, Define(event.data.mapping_start.anchor));
      case YAML_SEQUENCE_START_EVENT:
        return builder_.Open(Json::array(), position, Define(event.data.sequence_start.anchor));
      case YAML_MAPPING_END_EVENT:
      case YAML_SEQUENCE_END_EVENT:
        return builder_.Close();
      default:  // The edge of a document.
        anchors_.clear();
        return {};
    }
  }

 private:
  Result<void> TakeScalar(const yaml_event_t& event, Position position) {
    const auto& scalar = event.data.scalar;
    const char* implied = scalar.style == YAML_PLAIN_SCALAR_STYLE ? "?" : "!";
    return builder_.YamlScalar(scalar.tag != nullptr ? Chars(scalar.tag) : implied,
                               std::string(Chars(scalar.value), scalar.length), position,
                               Define(scalar.anchor));
  }

  Result<void> TakeAlias(const std::string& name, Position position) {
    if (const auto anchor = anchors_.find(name); anchor != anchors_.end())
      return builder_.Alias(anchor->second, position);
    return builder_.FailAt(position, "bad YAML: no anchor above has the name " + Quote(name));
  }

  TreeBuilder::Anchor Define(const yaml_char_t* name) {
    return name != nullptr ? anchors_[Chars(name)] = ++last_anchor_ : 0;
  }

  TreeBuilder& builder_;
  std::map<std::string, TreeBuilder::Anchor> anchors_;
  TreeBuilder::Anchor last_anchor_ = 0;
};

tl::unexpected<Error> Explain(const yaml_parser_t& parser, std::string_view text,
                              const TreeBuilder& builder) {
  std::string cause =
      fmt::format("bad YAML: {}", parser.problem != nullptr ? parser.problem : "out of memory");
  if (parser.error == YAML_READER_ERROR)  // It has only an offset.
    return builder.FailAt(PositionAfter(text.substr(0, parser.problem_offset)), cause);
  if (parser.context != nullptr)
    cause += fmt::format(", {} on line {}", parser.context, parser.context_mark.line + 1);
  return builder.FailAt(PositionAt(parser.problem_mark), cause);
}

}  // namespace

Result<void> ParseLongYamlText(std::string_view text, TreeBuilder& builder) {
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) return builder.FailAt({}, "out of memory");
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> end(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(text.data()),
                               text.size());
  LongYamlEvents events(builder);
  for (yaml_event_t event; yaml_parser_parse(&parser, &event) != 0;) {
    if (event.type == YAML_STREAM_END_EVENT) return {};
    const Result<void> taken = events.Take(event);
    yaml_event_delete(&event);
    RETURN_IF_ERROR(taken);
  }
  return Explain(parser, text, builder);
}

}  // namespace scrim::inline base
