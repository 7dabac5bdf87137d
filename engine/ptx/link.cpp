#include "engine/ptx/link.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "engine/base/error.hpp"
#include "engine/ptx/parser/lexer.hpp"

namespace wg::ptx {
namespace {

/// A directive at the top level of a module.
struct Item {
  std::vector<Token> tokens;
  std::string_view name;  ///< Of a variable or function.
  bool is_function = false;

  std::string_view linkage() const {
    const std::string_view first = tokens.front().text;
    return first == ".visible" || first == ".weak" || first == ".extern" || first == ".common" ? first : "";
  }
  bool is_definition() const { return is_function ? tokens.back().text == "}" : linkage() != ".extern"; }
};

Item read_item(Lexer& lexer) {
  Item item{{lexer.next()}};
  const Token first = item.tokens.front();
  if (first.text == ".version" || first.text == ".target" || first.text == ".address_size" || first.text == ".file") {
    while (!lexer.at(Token::Kind::End) && lexer.peek().line == first.line) item.tokens.push_back(lexer.next());
    return item;
  }
  for (int depth = 0; !lexer.at(Token::Kind::End);) {
    item.is_function |= item.tokens.back().text == ".func" || item.tokens.back().text == ".entry";
    const Token token = item.tokens.emplace_back(lexer.next());
    depth += (token.text == "(" || token.text == "{") - (token.text == ")" || token.text == "}");
    if (depth != 0) continue;
    if (token.kind == Token::Kind::Name && item.name.empty() && first.text != ".alias") item.name = token.text;
    if (token.text == ";" || (token.text == "}" && (item.is_function || first.text == ".section"))) break;
  }
  return item;
}

class Linker {
 public:
  explicit Linker(const std::vector<std::string>& modules) {
    for (const std::string& text : modules) {
      auto& items = modules_.emplace_back();
      for (Lexer lexer(text); !lexer.at(Token::Kind::End);) items.push_back(read_item(lexer));
    }
    for (std::size_t index = 0; index < modules_.size(); ++index) choose_definitions(index);
  }

  std::string text() {
    text_ = fmt::format(".version {}\n.target {}\n.address_size 64\n", version_, target_);
    for (std::size_t index = 0; index < modules_.size(); ++index) {
      for (const Item& item : modules_[index]) add(item, index);
    }
    return text_;
  }

 private:
  struct Definition {
    const Item* item = nullptr;
    std::size_t module = 0;
  };

  void choose_definitions(std::size_t index) {
    for (const Item& item : modules_[index]) {
      const std::string_view first = item.tokens.front().text;
      if (first == ".version" && item.tokens.size() > 1) version_ = std::max(version_, item.tokens[1].text);
      if (first == ".target" && item.tokens.size() > 1) target_ = std::max(target_, item.tokens[1].text);
      if (item.name.empty() || !item.is_definition()) continue;
      const auto [known, added] = definitions_.try_emplace(item.name, Definition{&item, index});
      if (added) continue;
      if (item.linkage().empty()) {
        renamed_.emplace(index, item.name);
      } else if (item.linkage() == ".visible" && known->second.item->linkage() == ".visible") {
        fail("{} is defined in two files of device code", item.name);
      }
    }
  }

  void add(const Item& item, std::size_t index) {
    const std::string_view first = item.tokens.front().text;
    if (first == ".version" || first == ".target" || first == ".address_size") return;
    if (first == ".section" && (item.tokens.size() < 2 || item.tokens[1].text != ".debug_str")) return;
    if (item.name.empty() || renamed_.contains({index, item.name})) return copy(item, index);

    const auto found = definitions_.find(item.name);
    const Definition chosen = found != definitions_.end() ? found->second : Definition{&item, index};
    if (!item.is_function) return declare(chosen);
    if (declared_.insert(item.name).second || (chosen.item == &item && item.is_definition())) {
      text_ += chosen.item->linkage();
      copy(item, index, item.linkage().empty() ? 0 : 1);
    }
  }

  /// A variable is defined where it is first declared, so what its initial value points to must come before it.
  void declare(const Definition& definition) {
    const Item& item = *definition.item;
    if (!declared_.insert(item.name).second) return;
    if (item.is_function) {
      Item header{{item.tokens.begin(), std::ranges::find(item.tokens, "{", &Token::text)}};
      copy(header, definition.module);
      text_ += ";\n";
      return;
    }
    for (const Token& token : item.tokens) {
      const auto named = token.kind == Token::Kind::Name ? definitions_.find(token.text) : definitions_.end();
      if (named != definitions_.end()) declare(named->second);
    }
    copy(item, definition.module);
  }

  /// Gives files, debug strings and clashing private symbols names of their module's own.
  void copy(const Item& item, std::size_t index, std::size_t skipped = 0) {
    for (std::size_t i = skipped; i < item.tokens.size(); ++i) {
      const Token& token = item.tokens[i];
      const Token& before = item.tokens[i > 0 ? i - 1 : 0];
      if (token.line != before.line) {
        text_ += '\n';
      } else if (token.offset > before.offset + before.text.size()) {
        text_ += ' ';
      }
      text_ += token.text;
      if (i > 0 && (before.text == ".file" || before.text == ".loc" || before.text == "inlined_at")) {
        text_ += fmt::format("{:03}", index);
      } else if (token.text.starts_with("$L__info_string") || renamed_.contains({index, token.text})) {
        text_ += fmt::format("${}", index);
      }
    }
    text_ += '\n';
  }

  std::vector<std::vector<Item>> modules_;
  std::string_view version_;
  std::string_view target_;
  std::map<std::string_view, Definition> definitions_;
  std::set<std::pair<std::size_t, std::string_view>> renamed_;
  std::set<std::string_view> declared_;
  std::string text_;
};

}  // namespace

std::string link(const std::vector<std::string>& modules) { return Linker(modules).text(); }

}  // namespace wg::ptx
