#include <algorithm>
#include <array>
#include <bit>
#include <cstddef>

#include "engine/sim/native/formulas.hpp"
#include "engine/sim/native/writer.hpp"

// ld, st and atomics. Generated code touches memory only once it has found all the addresses aligned, and inside the
// storage that the op reached last time. Otherwise the op's handler does the whole access, and reports what is wrong
// with it.
namespace wg::sim::native {
namespace {

using ptx::Space;

constexpr unsigned kShortestRow = 8;
constexpr std::int64_t kLongestRowBytes = 512;

class AccessWriter {
 public:
  AccessWriter(Writer& writer, const Op& op, Term lanes)
      : w_(writer),
        ir_(writer.ir),
        op_(op),
        lanes_(std::move(lanes)),
        guess_(writer.plan.sources.at(&op).front()),
        size_(op.modifiers.size),
        pieces_(std::max(size_ / 8, 1U)),
        piece_(static_cast<Type>(static_cast<int>(Type::U8) + std::countr_zero(size_ / pieces_))),
        is_store_(op.semantics.what == Primitive::Store) {}

  std::vector<Term> write() {
    const auto way = choose_way();
    if (way == nullptr) {
      if (op_.modifiers.ordering != Ordering::Plain) w_.polling.insert(w_.place);
      return w_.interpret(op_, lanes_);
    }
    address_ = settled(w_.registers.read(op_.sources.front()));
    for (const Value value : std::span(op_.sources).subspan(1))
      data_.push_back(settled(w_.registers.read(value)).to(piece_));
    find_window();
    (this->*way)();

    const unsigned count = w_.plan.results.at(&op_).uniform ? 0 : kWarpSize;
    std::vector<std::string> variables;
    for (std::size_t i = 0; i < op_.results.size(); ++i) {
      const Term cell = data_[i].to(cell_type(op_.results[i].width)).spread(count);
      ir_.store(variables.emplace_back(ir_.variable(cell)), cell);
    }
    const std::string done = ir_.new_label();
    ir_.jump(done);
    ir_.begin(slowly_);
    std::vector<Term> results = w_.interpret(op_, lanes_);
    for (std::size_t i = 0; i < results.size(); ++i) ir_.store(variables[i], results[i]);
    ir_.jump(done);
    ir_.begin(done);
    for (std::size_t i = 0; i < results.size(); ++i) results[i] = ir_.load(variables[i], results[i].type, count);
    return results;
  }

 private:
  using Way = void (AccessWriter::*)();

  /// Null if the handler does it best.
  Way choose_way() const {
    const Space space = op_.modifiers.space;
    const bool in_loop = w_.plan.places[w_.place].in_loop;
    // The handler sees to the order among workers, and notices a loop that waits for memory to change.
    if (op_.semantics.what == Primitive::Atomic) {
      const bool is_simple = space == Space::Shared && op_.semantics.update != Primitive::Opaque;
      return is_simple && (!in_loop || op_.modifiers.result_unread) ? &AccessWriter::lane_by_lane : nullptr;
    }
    const bool is_plain = op_.modifiers.ordering == Ordering::Plain || (space == Space::Shared && !in_loop);
    if (!is_plain || space == Space::Param || pieces_ > 2) return nullptr;
    const bool gathers = !is_store_ && size_ >= 4 && w_.target.gathers;
    const Way anywhere = gathers ? &AccessWriter::gather : &AccessWriter::lane_by_lane;
    if (space == Space::Local) return anywhere;
    if (guess_.uniform) return &AccessWriter::at_one_address;
    const bool is_even = guess_.row >= kShortestRow && guess_.stride >= 0 && guess_.stride % size_ == 0;
    const bool in_rows = is_even && guess_.stride * guess_.row <= kLongestRowBytes;
    if (is_even && !is_store_) return in_rows ? &AccessWriter::load_rows : &AccessWriter::load_far_apart;
    const bool stores_rows = in_rows && (w_.target.masks ? guess_.stride != 0 : guess_.stride == size_);
    return stores_rows ? &AccessWriter::store_rows : anywhere;
  }

  void find_window() {
    if (op_.modifiers.space == Space::Local) {
      const ptx::LocalArray all{0, w_.plan.function.local_bytes};
      const ptx::LocalArray& array = op_.local_array != nullptr ? *op_.local_array : all;
      base_ = address_.like((1U << kWindowBits) + kLocalsStart + array.offset);
      room_ = ir_.constant(Type::U64, array.size);
      bytes_ = ir_.pointer(w_.pointer_in_context(offsetof(Context, locals)), array.offset);
      return;
    }
    const std::string window =
        ir_.pointer(w_.pointer_in_context(offsetof(Context, windows)), op_.cache * sizeof(Window));
    base_ = ir_.load(ir_.pointer(window, offsetof(Window, base)), Type::U64).to(address_.type);
    room_ = ir_.load(ir_.pointer(window, offsetof(Window, size)), Type::U64);
    bytes_ = ir_.value("load ptr, ptr {}", ir_.pointer(window, offsetof(Window, bytes)));
  }

  Term offset_of(const Term& address) const { return address + (address.like(op_.immediate) - base_); }
  Term is_aligned(const Term& address) const {
    return is_zero((address + address.like(op_.immediate % size_)) & address.like(size_ - 1));
  }
  /// The first offset from which so many bytes do not fit.
  Term limit_for(unsigned bytes) const { return math("usub.sat", {room_, room_.like(bytes - 1)}); }

  /// Where each row starts, if they are as guessed and `bytes` from each start are inside.
  std::vector<std::string> find_rows(unsigned bytes, Term possible) {
    const unsigned row = guess_.row;
    if (!guess_.uniform) {
      const Term all = address_.spread();
      const Term starts = rearranged(all, all, kWarpSize, [&](unsigned lane) { return lane / row * row; });
      const Term ramp = ir_.constants(all.type, kWarpSize, [&](unsigned lane) { return lane % row * guess_.stride; });
      possible = possible & is_zero(mask_of(~same(all, starts + ramp)));
    }
    const Term limit = limit_for(bytes);
    std::vector<std::string> rows;
    for (unsigned first = 0; first < kWarpSize; first += guess_.row) {
      const Term start = address_[ir_.word(first)];
      const Term offset = offset_of(start).to(Type::U64);
      possible = possible & is_aligned(start) & (offset < limit);
      rows.push_back(ir_.pointer(bytes_, offset));
    }
    ir_.require(possible, slowly_);
    return rows;
  }

  unsigned step() const { return guess_.stride / (size_ / pieces_); }
  unsigned pieces_in_row() const { return std::bit_ceil((guess_.row - 1) * step() + pieces_); }
  Term always() const { return ir_.constant(Type::Pred, 1); }

  /// Of several lanes that store to one address, the last one wins.
  void at_one_address() {
    const std::string at = find_rows(size_, is_store_ ? ~is_zero(lanes_) : always()).front();
    for (unsigned piece = 0; piece < pieces_; ++piece) {
      if (is_store_) ir_.store(ir_.pointer(at, 8 * piece), data_[piece][highest_lane(lanes_)], kUnaligned);
      if (!is_store_) data_.push_back(ir_.load(ir_.pointer(at, 8 * piece), piece_, 0, kUnaligned));
    }
  }

  void load_rows() {
    const std::vector<std::string> rows = find_rows(pieces_in_row() * size_ / pieces_, always());
    for (unsigned row = 0; row < rows.size(); ++row) {
      const Term loaded = ir_.load(rows[row], piece_, pieces_in_row(), kUnaligned);
      for (unsigned piece = 0; piece < pieces_; ++piece) {
        const Term repeated =
            rearranged(loaded, loaded, kWarpSize, [&](unsigned lane) { return lane % guess_.row * step() + piece; });
        if (row == 0) data_.push_back(repeated);
        data_[piece] = rearranged(data_[piece], repeated, kWarpSize,
                                  [&](unsigned lane) { return lane / guess_.row == row ? kWarpSize + lane : lane; });
      }
    }
  }

  /// Loads at fixed distances from a row's start are quicker than a gather.
  void load_far_apart() {
    const std::vector<std::string> rows = find_rows((guess_.row - 1) * guess_.stride + size_, always());
    for (unsigned piece = 0; piece < pieces_; ++piece) {
      Term& loaded = data_.emplace_back(ir_.constant(piece_, 0).spread());
      for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::string at = ir_.pointer(rows[lane / guess_.row], lane % guess_.row * guess_.stride + 8 * piece);
        loaded.name = ir_.value("insertelement {}, {}, i32 {}", loaded, ir_.load(at, piece_, 0, kUnaligned), lane);
      }
    }
  }

  void store_rows() {
    const unsigned count = pieces_in_row();
    const std::vector<std::string> rows =
        find_rows(count * size_ / pieces_, w_.target.masks ? always() : is_zero(~lanes_));
    for (unsigned row = 0; row < rows.size(); ++row) {
      const auto is_gap = [&](unsigned at) { return at % step() >= pieces_ || at / step() >= guess_.row; };
      const auto lane_of = [&](unsigned at) { return row * guess_.row + at / step(); };
      const Term values = rearranged(data_.front().spread(), data_.back().spread(), count, [&](unsigned at) {
        return is_gap(at) ? 0 : at % step() * kWarpSize + lane_of(at);
      });
      if (!w_.target.masks) {
        ir_.store(rows[row], values, kUnaligned);
        continue;
      }
      const Term wanted = rearranged(predicate_of(lanes_), predicate_of(lanes_.like(0)), count,
                                     [&](unsigned at) { return is_gap(at) ? kWarpSize : lane_of(at); });
      ir_.intrinsic(fmt::format("llvm.masked.store.v{}i{}.p0", count, values.bits()), "void",
                    {format_as(values), "ptr " + rows[row], "i32 1", format_as(wanted)});
    }
  }

  /// From `bytes_`, in 32 bits.
  Term find_lanes() {
    const Term addresses = address_.spread();
    const Term limit = math("umin", {limit_for(size_), room_.like(INT32_MAX)}).to(addresses.type);
    ir_.require(is_zero(lanes_ & ~mask_of((offset_of(addresses) < limit) & is_aligned(addresses))), slowly_);
    Term offsets = addresses.to(Type::U32) + offset_of(address_.like(0)).to(Type::U32);
    if (op_.modifiers.space != Space::Local) return offsets;
    const Term stride = ir_.load(w_.in_context(offsetof(Context, local_stride)), Type::U32, 0, kInvariant);
    return offsets + ir_.constants(Type::U32, kWarpSize, [](unsigned lane) { return lane; }) * stride;
  }

  void gather() {
    const Term offsets = find_lanes();
    for (unsigned piece = 0; piece < pieces_; ++piece) {
      const std::string places = "<32 x ptr> " + ir_.pointer(ir_.pointer(bytes_, 8 * piece), offsets);
      Term& loaded = data_.emplace_back(ir_.constant(piece_, 0).spread());
      loaded.name = ir_.intrinsic(fmt::format("llvm.masked.gather.v32i{}.v32p0", loaded.bits()), loaded.type_name(),
                                  {places, "i32 1", format_as(predicate_of(lanes_)), format_as(loaded)});
    }
  }

  void lane_by_lane() {
    const bool is_atomic = op_.semantics.what == Primitive::Atomic;
    const std::string all_offsets = ir_.array_of(find_lanes());
    std::vector<std::string> arrays;
    for (unsigned piece = 0; piece < pieces_; ++piece)
      arrays.push_back(ir_.array_of((data_.empty() ? ir_.constant(piece_, 0) : data_[piece]).spread()));
    for_each_lane(lanes_, [&](const Term& lane) {
      const Term offset = ir_.load(ir_.element(all_offsets, Type::U32, lane), Type::U32).to(Type::U64);
      for (unsigned piece = 0; piece < pieces_; ++piece) {
        const std::string in_memory = ir_.pointer(ir_.pointer(bytes_, offset), 8 * piece);
        const std::string in_lane = ir_.element(arrays[piece], piece_, lane);
        const Term moved = ir_.load(is_store_ ? in_lane : in_memory, piece_, 0, kUnaligned);
        if (is_atomic) ir_.store(in_memory, updated(moved, ir_.load(in_lane, piece_)), kUnaligned);
        ir_.store(is_store_ ? in_memory : in_lane, moved, kUnaligned);
      }
    });
    data_.clear();
    for (const std::string& array : arrays) data_.push_back(ir_.load(array, piece_, kWarpSize));
  }

  Term updated(const Term& old, const Term& value) const {
    const Semantics& atomic = op_.semantics;
    return settled(*evaluate({.semantics = {atomic.update, atomic.result, atomic.source}}, std::array{old, value}));
  }

  Writer& w_;
  Ir& ir_;
  const Op& op_;
  const Term lanes_;
  const Spread guess_;  ///< Of the addresses.
  const unsigned size_;
  const unsigned pieces_;
  const Type piece_;
  const bool is_store_;
  const std::string slowly_ = ir_.new_label();

  Term address_;
  std::vector<Term> data_;  ///< By piece.
  Term base_;
  Term room_;
  std::string bytes_;
};

}  // namespace

std::vector<Term> write_access(Writer& writer, const Op& op, const Term& lanes) {
  return AccessWriter(writer, op, lanes).write();
}

}  // namespace wg::sim::native
