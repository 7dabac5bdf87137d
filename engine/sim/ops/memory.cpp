#include <cstring>

#include "engine/sim/ops/addressing.hpp"
#include "engine/sim/ops/families.hpp"
#include "engine/sim/ops/lanewise.hpp"
#include "engine/sim/ops/plumbing.hpp"
#include "engine/sim/ops/transfer.hpp"

// A vector is moved as one number, or as several of eight bytes, and taken apart or put together by other ops.
namespace wg::sim {
namespace {

using ptx::Space;
using ptx::Type;

struct Vector {
  std::span<const ptx::Operand> elements;
  unsigned element_size;
  unsigned size;
  unsigned per_piece;

  Vector(const Decoder& d, const ptx::Operand& data)
      : elements(Decoder::members(data)),
        element_size(ptx::size_of(d.type())),
        size(d.access().size),
        per_piece(element_size == 0 ? 0 : std::min(size, 8U) / element_size) {
    if (size != element_size * elements.size()) throw Unsupported{};
    if (d.type() == Type::Pred || per_piece == 0 || size > 32 || !std::has_single_bit(size)) throw Unsupported{};
  }
  unsigned pieces() const { return elements.size() / per_piece; }
};

/// Locals and ordered accesses never take the quick way.
unsigned quick_size(const Decoder& d, unsigned size) {
  const Modifiers m = d.modifiers();
  return m.ordering != Ordering::Plain || m.space == Space::Local || m.space == Space::Param ? 0 : size;
}

void load_argument(Warp& warp, const Op& op) {
  u64 value = 0;
  std::memcpy(&value, warp.block.grid.arguments.bytes + op.immediate, op.modifiers.size);
  for (const unsigned lane : Lanes{warp.active}) warp.set(op.results[0], lane, value);
}

void emit_argument_loads(Decoder& d, const std::vector<Value>& pieces, unsigned size) {
  const ptx::Operand& address = d.address();
  const Extent extent = d.extent_of(base_of(address));
  const u64 offset = address.bits + base_of(address).bits;
  if (offset > extent.size || size > extent.size - offset) throw Unsupported{};
  for (unsigned i = 0; i < pieces.size(); ++i) {
    Op& op = d.emit(Handlers(load_argument).as(Primitive::SameInWarp), {pieces[i]}, {});
    op.immediate = extent.offset + offset + 8 * i;
    op.modifiers.size = std::min(size, 8U);
  }
}

void decode_ld(Decoder& d) {
  const Vector vector(d, d.operand(0));
  const bool is_signed = ptx::is_signed(d.type());
  const bool direct = vector.per_piece == 1 && (vector.element_size >= 4 || !is_signed);
  std::vector<Value> pieces;
  for (unsigned i = 0; i < vector.pieces(); ++i) {
    const Width width = vector.size >= 8 ? Width::Wide : Width::Word;
    pieces.push_back(direct && vector.pieces() == 1 ? d.result(vector.elements[0], d.type()) : d.temporary(width));
  }
  if (d.is_kernel_parameter(base_of(d.address()))) {
    emit_argument_loads(d, pieces, vector.size);
  } else {
    const unsigned size = quick_size(d, vector.size);
    const bool checked = d.options().checked;
    Op& op = emit_access(d, load_handlers(Width::Word, size, checked), load_handlers(Width::Wide, size, checked),
                         pieces, {});
    op.semantics.what = Primitive::Load;
    take_shortcut(op, size, d.options());
    offer_plan(op, false, d.options());
  }
  if (direct && vector.pieces() == 1) return;
  for (unsigned i = 0; i < vector.elements.size(); ++i) {
    emit_extract(d, d.result(vector.elements[i], d.type()), pieces[i / vector.per_piece], vector.element_size,
                 i % vector.per_piece, is_signed);
  }
}

void decode_st(Decoder& d) {
  const Vector vector(d, d.operand(1));
  std::vector<Value> elements;
  for (const ptx::Operand& element : vector.elements) elements.push_back(d.source(element, d.type()));
  std::vector<Value> pieces;
  for (unsigned i = 0; i < vector.pieces(); ++i) {
    pieces.push_back(
        emit_join(d, std::span(elements).subspan(i * vector.per_piece, vector.per_piece), vector.element_size));
  }
  const unsigned size = quick_size(d, vector.size);
  const bool checked = d.options().checked;
  Op& op = emit_access(d, store_handlers(Width::Word, size, checked), store_handlers(Width::Wide, size, checked), {},
                       pieces);
  op.semantics.what = Primitive::Store;
  offer_plan(op, true, d.options());
}

constexpr auto kRows = std::to_array<Row>({{"ld", decode_ld}, {"ldu", decode_ld}, {"st", decode_st}});

}  // namespace

Rows memory_rows() { return kRows; }

}  // namespace wg::sim
