#include <algorithm>

#include "engine/base/error.hpp"
#include "engine/ptx/index_checks.hpp"
#include "engine/ptx/instructions/table.hpp"
#include "engine/ptx/parser/constants.hpp"
#include "engine/ptx/parser/parser.hpp"

namespace wg::ptx {
namespace {

/// A trap is left out: stored captures number the instructions, and count on the `ret` that we add after a last trap.
bool is_jump(const Instruction& instruction) {
  return instruction.meaning.ends_block() && instruction.meaning.control != Control::Trap;
}

}  // namespace

void Parser::read_body(std::uint32_t index) {
  function_ = index;
  function().defined = true;
  function().first = furthest_target_ = module_.instructions.size();
  function().body.begin = lexer_.peek().offset;
  lines_.begin_function(index);
  read_scope();
  if (!scopes_.back().references.empty()) {
    const Token& name = scopes_.back().references.front().name;
    lexer_.fail_at(name, fmt::format("there is no label {}", name.text));
  }
  const Token close = lexer_.next();
  if (furthest_target_ == module_.instructions.size() || !is_jump(module_.instructions.back()) ||
      module_.instructions.back().guard) {
    add_instruction({.opcode = "ret", .text = {close.offset, close.offset}, .ptx_line = close.line});
  }
  function().body.end = lexer_.taken_end();
  function().end = module_.instructions.size();
  debug_.code_labels.insert(scopes_.back().labels.begin(), scopes_.back().labels.end());
}

/// Reads into the innermost scope, and stops before the closing brace.
void Parser::read_scope() {
  lexer_.expect("{");
  while (!lexer_.at("}")) read_statement();
  resolve_labels();
}

void Parser::resolve_labels() {
  Scope& scope = scopes_.back();
  std::erase_if(scope.references, [&](const Reference& reference) {
    const auto label = scope.labels.find(reference.name.text);
    if (label == scope.labels.end()) return false;
    Operand& operand = module_.instructions[reference.instruction].operands[reference.operand];
    (reference.part ? operand.parts[*reference.part] : operand).index = label->second;
    furthest_target_ = std::max(furthest_target_, label->second);
    return true;
  });
}

void Parser::read_statement() {
  const Token first = lexer_.peek();
  if (first.kind == Token::Kind::Name) {
    lexer_.next();
    if (lexer_.accept(":")) return read_label(first);
    read_instruction(first, first, std::nullopt);
  } else if (lexer_.accept(".loc")) {
    lines_.read_loc(lexer_);
  } else if (lexer_.accept("@")) {
    Operand guard = read_operand();
    if (guard.kind != Operand::Kind::Register || function().registers[guard.index].type != Type::Pred) {
      lexer_.fail_at(first, "a guard must be a predicate register");
    }
    read_instruction(first, lexer_.expect(Token::Kind::Name, "an instruction"), std::move(guard));
  } else if (lexer_.at("{")) {
    if (scopes_.size() > kMaxNesting) lexer_.fail_at(first, "scopes are nested too deeply");
    scopes_.emplace_back();
    read_scope();
    lexer_.next();
    const std::vector<Reference> open = std::move(scopes_.back().references);
    scopes_.pop_back();
    scopes_.back().references.insert(scopes_.back().references.end(), open.begin(), open.end());
  } else if (lexer_.accept(".reg")) {
    read_registers();
  } else if (lexer_.accept(".pragma")) {
    lexer_.skip_past(";");
  } else if (first.kind == Token::Kind::DotWord) {
    read_variables(lexer_.accept(".extern"));
  } else if (!lexer_.accept(";")) {
    lexer_.fail_expecting("an instruction");
  }
}

void Parser::read_registers() {
  RegisterDeclaration declaration;
  while (lexer_.at(Token::Kind::DotWord)) {
    if (lexer_.at(".v2") || lexer_.at(".v4")) {
      declaration.vector_length = lexer_.peek().text[2] - '0';
    } else if (const auto type = parse_type(lexer_.peek().text.substr(1))) {
      declaration.type = *type;
    } else {
      lexer_.fail_expecting("a register's type");
    }
    lexer_.next();
  }
  if (declaration.type == Type::None) lexer_.fail_expecting("a register's type");
  do {
    const Token name = lexer_.expect(Token::Kind::Name, "a register's name");
    auto* declared = &scopes_.back().registers;
    if (lexer_.accept("<")) {
      declaration.count = read_count(lexer_);
      declared = &scopes_.back().register_ranges;
      lexer_.expect(">");
    }
    if (!declared->emplace(name.text, declaration).second) {
      lexer_.fail_at(name, fmt::format("{} is declared twice in one scope: put braces around the asm", name.text));
    }
  } while (lexer_.accept(","));
  lexer_.expect(";");
}

void Parser::read_label(const Token& name) {
  if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) return lexer_.skip_past(";");
  if (lexer_.accept(".branchtargets")) {
    auto& targets = scopes_.back().branch_targets[name.text];
    do targets.push_back(lexer_.expect(Token::Kind::Name, "a label"));
    while (lexer_.accept(","));
    lexer_.expect(";");
    return;
  }
  if (!scopes_.back().labels.emplace(name.text, module_.instructions.size()).second) {
    lexer_.fail_at(name, fmt::format("the label {} is defined twice", name.text));
  }
  if (!name.text.starts_with("$L__tmp")) starts_block_ = true;  // Those only mark places for the debugger.
}

void Parser::read_instruction(const Token& first, const Token& opcode, std::optional<Operand> guard) {
  Instruction instruction{.opcode = std::string(opcode.text), .guard = std::move(guard), .ptx_line = first.line};
  while (lexer_.at(Token::Kind::DotWord)) instruction.modifiers.emplace_back(lexer_.next().text.substr(1));
  const Row* row = find_row(instruction);
  const Control control = row != nullptr ? row->control : Control::Next;
  if (control == Control::Call) {
    read_call_operands(instruction);
    recognize_index_check(module_, instruction);
  } else if (control == Control::Branch) {
    read_branch_label(instruction);
  } else if (control == Control::IndexedBranch) {
    read_branch_targets(instruction);
  } else if (!lexer_.at(";")) {
    do instruction.operands.push_back(read_operand());
    while (lexer_.accept(","));
  }
  lexer_.expect(";");
  instruction.text = {first.offset, lexer_.taken_end()};
  add_instruction(std::move(instruction));
}

void Parser::add_instruction(Instruction instruction) {
  instruction.function = function_;
  instruction.meaning = meaning_of(instruction);
  lines_.add_instruction(instruction, starts_block_);
  starts_block_ = is_jump(instruction);
  module_.instructions.push_back(std::move(instruction));
}

}  // namespace wg::ptx
