// SPDX-License-Identifier: Apache-2.0 OR MIT
// A few SIMD registers of neighbouring cells, with arithmetic that reads like a scalar's.
#pragma once

#include "ep/device/device.hpp"

#include <cstring>
#include <type_traits>
#include <utility>

namespace hypre_ep {

#if defined(__AVX512F__)
constexpr int register_bytes = 64;
#elif defined(__AVX__)
constexpr int register_bytes = 32;
#else
constexpr int register_bytes = 16;
#endif

template <class T, int Lanes>
struct Register {
    using Type [[gnu::vector_size(Lanes * sizeof(T))]] = T;
};

template <class T>
struct Register<T, 1> {
    using Type = T;
};

#ifdef __CUDACC__ // nvcc warns of GCC's pragmas
#define HYPRE_EP_EACH_REGISTER(Count) for (int r = 0; r < (Count); ++r)
#else
#define HYPRE_EP_EACH_REGISTER(Count) _Pragma("GCC unroll 4") for (int r = 0; r < (Count); ++r)
#endif

template <class T, int Lanes, int Count>
struct Simd {
    static constexpr int cells = Lanes * Count;

    typename Register<T, Lanes>::Type part[Count];

    [[gnu::always_inline]] HYPRE_EP_SHARED static Simd load(const T *values) {
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            if constexpr (Lanes == 1) {
                block.part[r] = values[r];
            } else {
                memcpy(&block.part[r], values + r * Lanes, sizeof(T) * Lanes);
            }
        }
        return block;
    }

    // Widens floats.
    template <class Narrow>
    [[gnu::always_inline]] HYPRE_EP_SHARED static Simd load(const Narrow *values) {
        const auto narrow = Simd<Narrow, Lanes, Count>::load(values);
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            if constexpr (Lanes == 1) {
                block.part[r] = narrow.part[r];
            } else {
                // Compilers turn this into one instruction, and __builtin_convertvector into three.
                for (int lane = 0; lane < Lanes; ++lane) {
                    block.part[r][lane] = narrow.part[r][lane];
                }
            }
        }
        return block;
    }

    [[gnu::always_inline]] HYPRE_EP_SHARED void store(T *values) const {
        HYPRE_EP_EACH_REGISTER(Count) {
            if constexpr (Lanes == 1) {
                values[r] = part[r];
            } else {
                memcpy(values + r * Lanes, &part[r], sizeof(T) * Lanes);
            }
        }
    }

    // This block where `mask` is not zero, and `other` elsewhere.
    [[gnu::always_inline]] HYPRE_EP_SHARED Simd where(const Simd &mask, const Simd &other) const {
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            block.part[r] = mask.part[r] != 0 ? part[r] : other.part[r];
        }
        return block;
    }

    // This block where `mask` is above zero, and `other` elsewhere.
    [[gnu::always_inline]] HYPRE_EP_SHARED Simd where_positive(const Simd &mask,
                                                               const Simd &other) const {
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            block.part[r] = mask.part[r] > 0 ? part[r] : other.part[r];
        }
        return block;
    }

    [[gnu::always_inline]] HYPRE_EP_SHARED Simd max(const Simd &other) const {
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            block.part[r] = part[r] > other.part[r] ? part[r] : other.part[r];
        }
        return block;
    }

    [[gnu::always_inline]] HYPRE_EP_SHARED Simd min(const Simd &other) const {
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            block.part[r] = part[r] < other.part[r] ? part[r] : other.part[r];
        }
        return block;
    }

    [[gnu::always_inline]] HYPRE_EP_SHARED Simd magnitude() const { return max(Simd{} - *this); }

    [[gnu::always_inline]] HYPRE_EP_SHARED static Simd all(T value) {
        Simd block{};
        HYPRE_EP_EACH_REGISTER(Count) {
            block.part[r] += value;
        }
        return block;
    }

    [[gnu::always_inline]] HYPRE_EP_SHARED Simd operator*(T factor) const {
        Simd block;
        HYPRE_EP_EACH_REGISTER(Count) {
            block.part[r] = part[r] * factor;
        }
        return block;
    }

// NOLINTNEXTLINE(bugprone-macro-parentheses)
#define HYPRE_EP_BLOCK_OPERATOR(op)                                                                \
    [[gnu::always_inline]] HYPRE_EP_SHARED Simd operator op(const Simd &other) const {             \
        Simd block;                                                                                \
        HYPRE_EP_EACH_REGISTER(Count) {                                                            \
            block.part[r] = part[r] op other.part[r];                                              \
        }                                                                                          \
        return block;                                                                              \
    }
    HYPRE_EP_BLOCK_OPERATOR(+)
    HYPRE_EP_BLOCK_OPERATOR(-)
    HYPRE_EP_BLOCK_OPERATOR(*)
    HYPRE_EP_BLOCK_OPERATOR(/)
#undef HYPRE_EP_BLOCK_OPERATOR
};

// The cells of a block whose place has one parity, in half as many registers. They are in the order
// that the quickest shuffles give, which stay within 16 bytes. A lone register is left whole.
template <int Parity>
class EverySecond {
public:
    template <class T, int Lanes, int Count>
    [[gnu::always_inline]] static auto pick(const Simd<T, Lanes, Count> &block) {
        if constexpr (Count == 1) {
            return block;
        } else {
            Simd<T, Lanes, Count / 2> half;
            HYPRE_EP_EACH_REGISTER(Count / 2) {
                half.part[r] = pack<16 / sizeof(T)>(block.part[2 * r], block.part[2 * r + 1],
                                                    std::make_index_sequence<Lanes>());
            }
            return half;
        }
    }

    // `block`, with `half` in the place of what `pick` gives.
    template <class T, int Lanes, int Count>
    [[gnu::always_inline]] static auto put(const Simd<T, Lanes, Count / 2> &half,
                                           Simd<T, Lanes, Count> block) {
        HYPRE_EP_EACH_REGISTER(Count / 2) {
            constexpr auto lanes = std::make_index_sequence<Lanes>();
            block.part[2 * r] = unpack<16 / sizeof(T), 0>(half.part[r], block.part[2 * r], lanes);
            block.part[2 * r + 1] =
                unpack<16 / sizeof(T), 1>(half.part[r], block.part[2 * r + 1], lanes);
        }
        return block;
    }

private:
    template <size_t Group, class R, size_t... Lane>
    [[gnu::always_inline]] static R pack(const R &first, const R &second,
                                         std::index_sequence<Lane...> /*lanes*/) {
        return shuffle<(Lane % Group < Group / 2 ? 0 : sizeof...(Lane)) + Lane - Lane % Group +
                       Lane % (Group / 2) * 2 + Parity...>(first, second);
    }

    template <size_t Group, size_t Which, class R, size_t... Lane>
    [[gnu::always_inline]] static R unpack(const R &half, const R &old,
                                           std::index_sequence<Lane...> /*lanes*/) {
        return shuffle<(Lane % 2 == Parity
                            ? Lane - Lane % Group + Which * Group / 2 + Lane % Group / 2
                            : sizeof...(Lane) + Lane)...>(half, old);
    }

    // Those lanes of the two registers, laid end to end.
    template <size_t... From, class R>
    [[gnu::always_inline]] static R shuffle(const R &first, const R &second) {
#ifdef __clang__
        return __builtin_shufflevector(first, second, From...);
#else
        return __builtin_shuffle(first, second, decltype(first < second){From...});
#endif
    }
};

constexpr int max_block_cells = 4 * register_bytes / sizeof(float);

// For fewer than twice `Lanes` cells: the coarse levels have many such rows.
template <class T, int Lanes, class Value>
[[gnu::always_inline]] inline void fill_short_row(Int length, T *out, const Value &value) {
    using B = Simd<T, Lanes, 1>;
    if (length >= Lanes) {
        const B first = value(B(), 0);
        if (Lanes > 1 && length > Lanes) {
            value(B(), length - Lanes).store(out + length - Lanes);
        }
        first.store(out);
    } else if constexpr (Lanes > 1) {
        fill_short_row<T, Lanes / 2>(length, out, value);
    }
}

// Fills a row with `value(a Simd of the kind to use, first cell)`. The last two blocks may
// overlap. Both are computed before either is stored, so `value` may read the cells that it
// replaces.
template <class T, class Value>
[[gnu::always_inline]] HYPRE_EP_SHARED inline void fill_row(Int length, T *out,
                                                            const Value &value) {
#ifdef __CUDACC__ // a device has no such registers
    for (Int i = 0; i < length; ++i) {
        value(Simd<T, 1, 1>(), i).store(out + i);
    }
#else
    constexpr int lanes = register_bytes / sizeof(T);
    using Narrow = Simd<T, lanes, 1>;
    using Wide = Simd<T, lanes, 4>;
    using Double = Simd<T, lanes, 2>;
    if (length < lanes) {
        fill_short_row<T, lanes / 2>(length, out, value);
        return;
    }
    Int i = 0;
    const Int odd_cells = length & (lanes - 1);
    const Int bulk = odd_cells == 0 ? length : length - odd_cells - lanes;
    for (; i + Wide::cells <= bulk; i += Wide::cells) {
        value(Wide(), i).store(out + i);
    }
    if (i + Double::cells <= bulk) {
        value(Double(), i).store(out + i);
        i += Double::cells;
    }
    if (i < bulk) {
        value(Narrow(), i).store(out + i);
    }
    if (odd_cells != 0) {
        const Narrow next_to_last = value(Narrow(), bulk);
        value(Narrow(), length - lanes).store(out + length - lanes);
        next_to_last.store(out + bulk);
    }
#endif
}

} // namespace hypre_ep
