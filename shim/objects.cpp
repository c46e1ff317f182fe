// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "shim/objects.hpp"

#include "ep/grid/view.hpp"
#include "ep/runtime/context.hpp"

#include <limits>

namespace hypre_ep::shim {
namespace {

constexpr bool is_release_2 = HYPRE_RELEASE_VERSION[0] == '2';

bool are_opposite(const capture::Offset &one, const capture::Offset &other) {
    return std::equal(one.step, one.step + 3, other.step, [](auto a, auto b) { return a == -b; });
}

// Collective.
void measure(GridRecord &grid) {
    double here[8];
    std::fill_n(here, 6, std::numeric_limits<double>::lowest());
    here[6] = 1;
    here[7] = static_cast<double>(capture::GridSolves::propose_name(grid.comm));
    for (const Region &box : grid.boxes) {
        for (int axis = 0; axis < 3 && !box.empty(); ++axis) {
            here[axis] = std::max(here[axis], -static_cast<double>(box.lo[axis]));
            here[3 + axis] = std::max(here[3 + axis], static_cast<double>(box.hi[axis]));
            here[6] = 0;
        }
    }
    double all[8];
    mpi::max(here, all, 8, grid.comm);
    for (int axis = 0; axis < 3 && all[0] > std::numeric_limits<double>::lowest(); ++axis) {
        grid.bounds =
            grid.bounds.with(axis, static_cast<Int>(-all[axis]), static_cast<Int>(all[3 + axis]));
    }
    grid.has_idle_ranks = all[6] != 0;
    grid.solves.name = static_cast<Int>(all[7]);
}

// Only the width of the values that hypre hands over tells of its precision.
void check_precision(const MatrixRecord &matrix, const Region &box) {
    constexpr unsigned char unwritten = 0xa5;
    alignas(16) unsigned char bytes[32];
    std::fill_n(bytes, sizeof bytes, unwritten);
    const Region cell =
        box.with(0, box.lo[0], box.lo[0]).with(1, box.lo[1], box.lo[1]).plane(box.lo[2]);
    matrix.read(0, cell, cell, reinterpret_cast<Real *>(bytes));
    const bool is_double = std::count(bytes + 4, bytes + 8, unwritten) < 4 &&
                           std::count(bytes + 8, bytes + 32, unwritten) == 24;
    require("real values in double precision",
            is_double ? "real values in double precision" : "others");
}

} // namespace

void read_switches() {
    static Once once;
    once.run([] {
        Settings &switches = process_context().settings;
        const char *cycle = getenv("HYPRE_EP_CYCLE"); // NOLINT(concurrency-mt-unsafe)
        switches.compact_cycle = switches.compact_cycle || cycle == nullptr || *cycle == '\0';
        switches.emulation = Emulation::off;
    });
    check_environment();
}

GridRecord::GridRecord(Comm given, Int ndim) : comm(given), dimensions(ndim) {
    read_switches();
    ++process_context().grids;
}

GridRecord::~GridRecord() {
    if (--process_context().grids == 0) {
        process_context().idle_solver.reset();
    }
}

MatrixRecord::~MatrixRecord() {
    if (is_destroyed) {
        LOADED(HYPRE_StructMatrixDestroy)(static_cast<HYPRE_StructMatrix>(handle));
    }
}

MatrixRecord *MatrixRecord::of(HYPRE_StructMatrix matrix) {
    MatrixRecord *record = Records<MatrixRecord>::find(matrix);
    if (record == nullptr || record->grid->bounds.empty()) {
        return nullptr;
    }
    static std::atomic<bool> is_checked{false};
    const Array<Region> &boxes = record->grid->boxes;
    const Region *first =
        std::find_if_not(boxes.begin(), boxes.end(), [](const Region &box) { return box.empty(); });
    if (first != boxes.end() && !is_checked.exchange(true)) {
        check_precision(*record, *first);
    }
    return record;
}

Int MatrixRecord::stored_for(Int entry) const {
    const Array<capture::Offset> &offsets = stencil->offsets;
    Int first = 0;
    while (first < entry && !(is_symmetric && are_opposite(offsets[first], offsets[entry]))) {
        ++first;
    }
    return first;
}

bool MatrixRecord::is_constant(Int entry) const {
    const auto is_listed = [&](Int one) {
        return std::count(constant_entries.begin(), constant_entries.end(), one) > 0;
    };
    if (!is_release_2 || constant_entries.empty()) {
        return is_listed(entry);
    }
    // Release 2 knows all, or all but the centre. With the centre and only some others it takes
    // none.
    bool has_all = true;
    Int centre = -1;
    for (Int other = 0; other < static_cast<Int>(stencil->offsets.size()); ++other) {
        has_all = has_all && is_listed(other);
        centre = are_opposite(stencil->offsets[other], {}) ? other : centre;
    }
    return has_all || (!is_listed(centre) && entry != centre);
}

void MatrixRecord::read(Int entry, Region cells, Region stored, Real *values) const {
    // Release 2 gives a constant for one cell alone, and raises the error flag.
    const bool is_single = is_release_2 && is_constant(entry);
    const bool clears_flag = is_single && (LOADED(HYPRE_GetError)() & HYPRE_ERROR_GENERIC) == 0;
    LOADED(HYPRE_StructMatrixGetBoxValues2)
    (static_cast<HYPRE_StructMatrix>(handle), cells.lo, is_single ? cells.lo : cells.hi, 1, &entry,
     stored.lo, stored.hi, values);
    if (clears_flag) {
        LOADED(HYPRE_ClearError)(HYPRE_ERROR_GENERIC);
    }
    if (is_single) {
        const View<Real> view = packed_view(values, stored);
        for_each_row(
            cells,
            [value = *view.at(cells)](Int length, Real *row) { std::fill_n(row, length, value); },
            view);
    }
}

void read_vector(HYPRE_StructVector vector, Region cells, Region stored, Real *values) {
    LOADED(HYPRE_StructVectorGetBoxValues2)
    (vector, cells.lo, cells.hi, stored.lo, stored.hi, values);
}

} // namespace hypre_ep::shim

using namespace hypre_ep;
using namespace hypre_ep::shim;

// These statements see the object's `record`, if it has one. hypre's own call follows.
#define NOTE(name, Type, parameters, arguments, ...)                                               \
    INTERCEPT(                                                                                     \
        name, parameters,                                                                          \
        if (Type *record = Records<Type>::find(object)) { __VA_ARGS__; } return real arguments)
#define FORGET(name, Type, parameters, arguments)                                                  \
    INTERCEPT(name, parameters, Records<Type>::remove(object); return real arguments)

// clang-format off
INTERCEPT(HYPRE_StructGridCreate, (MPI_Comm comm, HYPRE_Int ndim, HYPRE_StructGrid *grid),
    const HYPRE_Int error = real(comm, ndim, grid);
    Records<GridRecord>::remove(*grid);
    if (is_active() && ndim <= 3) {
        Records<GridRecord>::add(*grid, make<GridRecord>(comm, ndim));
        return LOADED(HYPRE_GetError)();
    }
    return error)
NOTE(HYPRE_StructGridSetExtents, GridRecord, (HYPRE_StructGrid object, HYPRE_Int *lower, HYPRE_Int *upper), (object, lower, upper),
    record->boxes.push_back(Boxes(lower, upper, 0, 1, static_cast<int>(record->dimensions))[0]))
NOTE(HYPRE_StructGridSetPeriodic, GridRecord, (HYPRE_StructGrid object, HYPRE_Int *periods), (object, periods),
    std::copy_n(periods, record->dimensions, record->periods))
NOTE(HYPRE_StructGridAssemble, GridRecord, (HYPRE_StructGrid object), (object), measure(*record))
FORGET(HYPRE_StructGridDestroy, GridRecord, (HYPRE_StructGrid object), (object))

INTERCEPT(HYPRE_StructStencilCreate, (HYPRE_Int ndim, HYPRE_Int size, HYPRE_StructStencil *stencil),
    const HYPRE_Int error = real(ndim, size, stencil);
    Owned<StencilRecord> record = make<StencilRecord>();
    record->dimensions = std::min<Int>(ndim, 3);
    record->offsets.assign_zeros(std::max<Int>(size, 0));
    Records<StencilRecord>::add(*stencil, std::move(record));
    return error)
#define NOTE_OFFSET(name) \
    NOTE(name, StencilRecord, (HYPRE_StructStencil object, HYPRE_Int entry, HYPRE_Int *offset), (object, entry, offset), \
        if (static_cast<size_t>(entry) < record->offsets.size()) { \
            std::copy_n(offset, record->dimensions, record->offsets[entry].step); \
        })
NOTE_OFFSET(HYPRE_StructStencilSetElement)
FORGET(HYPRE_StructStencilDestroy, StencilRecord, (HYPRE_StructStencil object), (object))

INTERCEPT(HYPRE_StructMatrixCreate, (MPI_Comm comm, HYPRE_StructGrid grid, HYPRE_StructStencil stencil, HYPRE_StructMatrix *matrix),
    const HYPRE_Int error = real(comm, grid, stencil, matrix);
    Owned<MatrixRecord> record = make<MatrixRecord>();
    record->comm = comm;
    record->grid = share(Records<GridRecord>::find(grid));
    record->stencil = share(Records<StencilRecord>::find(stencil));
    record->grid != nullptr && record->stencil != nullptr
        ? Records<MatrixRecord>::add(*matrix, std::move(record))
        : Records<MatrixRecord>::remove(*matrix);
    return error)
NOTE(HYPRE_StructMatrixSetSymmetric, MatrixRecord, (HYPRE_StructMatrix object, HYPRE_Int symmetric), (object, symmetric),
    record->is_symmetric = symmetric != 0)
NOTE(HYPRE_StructMatrixSetConstantEntries, MatrixRecord, (HYPRE_StructMatrix object, HYPRE_Int count, HYPRE_Int *entries), (object, count, entries),
    record->constant_entries.resize(is_release_2 ? 0 : record->constant_entries.size());
    record->constant_entries.append(entries, std::max<Int>(count, 0)))
INTERCEPT(HYPRE_StructMatrixDestroy, (HYPRE_StructMatrix matrix),
    MatrixRecord *record = Records<MatrixRecord>::find(matrix);
    if (record == nullptr) {
        return real(matrix);
    }
    record->is_destroyed = true;
    Records<MatrixRecord>::remove(matrix);
    return LOADED(HYPRE_GetError)())

#if HYPRE_RELEASE_NUMBER >= 30000
NOTE_OFFSET(HYPRE_StructStencilSetEntry)
// Such a matrix need not be square. hypre makes its own in this way too.
FORGET(HYPRE_StructMatrixSetRangeStride, MatrixRecord, (HYPRE_StructMatrix object, HYPRE_Int *stride), (object, stride))
FORGET(HYPRE_StructMatrixSetDomainStride, MatrixRecord, (HYPRE_StructMatrix object, HYPRE_Int *stride), (object, stride))
#endif
// clang-format on
