// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/adapter/watch/system.hpp"

#include "ep/adapter/views.hpp"

namespace hypre_ep {
namespace {

capture::Corners corners_of(const hypre_Box *box) {
    capture::Corners corners{};
    std::copy_n(box->imin, box->ndim, corners.lower);
    std::copy_n(box->imax, box->ndim, corners.upper);
    return corners;
}

// `data` holds the box `stored`. Without that box it is one value, which hypre keeps on the host.
void write_array(capture::Writer &writer, hypre_Box *box, hypre_Box *stored, HYPRE_Complex *data,
                 HYPRE_MemoryLocation location) {
    if (hypre_BoxVolume(box) == 0) {
        return;
    }
    const auto *values = reinterpret_cast<const HYPRE_Real *>(data);
    Array<HYPRE_Real> copy;
    if (stored != nullptr && !is_on_host(location)) {
        copy.resize(hypre_BoxVolume(stored));
        hypre_Memcpy(copy.data(), data, copy.size() * sizeof(HYPRE_Real), HYPRE_MEMORY_HOST,
                     location);
        values = copy.data();
    }
    const capture::Corners cells = corners_of(box);
    Array<double> row(hypre_BoxSizeD(box, 0));
    for (int64_t k = cells.lower[2]; k <= cells.upper[2]; ++k) {
        for (int64_t j = cells.lower[1]; j <= cells.upper[1]; ++j) {
            hypre_Index first = {box->imin[0], static_cast<HYPRE_Int>(j),
                                 static_cast<HYPRE_Int>(k)};
            if (stored == nullptr) {
                std::fill(row.begin(), row.end(), static_cast<double>(*values));
            } else {
                std::copy_n(values + hypre_BoxIndexRank(stored, first), row.size(), row.begin());
            }
            writer.add_row(row);
        }
    }
    writer.end_rows();
}

void write_boxes(capture::Writer &writer, hypre_BoxArray *boxes) {
    for (HYPRE_Int box = 0; box < hypre_BoxArraySize(boxes); ++box) {
        const capture::Corners corners = corners_of(hypre_BoxArrayBox(boxes, box));
        writer.write(&corners);
    }
}

capture::Header header_of(const Description &description, hypre_StructMatrix *a) {
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a);
    HYPRE_Int rank = 0;
    HYPRE_Int ranks = 1;
    hypre_MPI_Comm_rank(hypre_StructMatrixComm(a), &rank);
    hypre_MPI_Comm_size(hypre_StructMatrixComm(a), &ranks);
    capture::Header header{};
    capture::System &system = header.system;
    system.solver = name_of(description.solver);
    system.preconditioner = name_of(description.preconditioner);
    system.bounds = corners_of(hypre_StructGridBoundingBox(grid));
    std::copy_n(hypre_StructGridPeriodic(grid), hypre_StructGridNDim(grid), system.periods);
    system.ranks = ranks;
    system.dimensions = hypre_StructGridNDim(grid);
    system.is_symmetric = hypre_StructMatrixSymmetric(a) != 0 ? 1 : 0;
    system.is_constant = hypre_StructMatrixConstantCoefficient(a) != 0 ? 1 : 0;
    header.rank = rank;
    header.settings = static_cast<int64_t>(description.settings.size());
    return header;
}

} // namespace

const char *obstacle_to_capture(hypre_StructMatrix *a, hypre_StructVector *b,
                                hypre_StructVector *x) {
    if (sizeof(HYPRE_Complex) > sizeof(double) || sizeof(HYPRE_Complex) != sizeof(HYPRE_Real)) {
        return "its values are complex or long double";
    }
    if (hypre_StructMatrixNDim(a) > 3) {
        return "it has more than three dimensions";
    }
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a);
    for (hypre_StructVector *vector : {b, x}) {
        if (hypre_StructGridNumBoxes(hypre_StructVectorGrid(vector)) !=
                hypre_StructGridNumBoxes(grid) ||
            (hypre_StructGridLocalSize(grid) > 0 && hypre_StructVectorData(vector) == nullptr)) {
            return "a vector has no values, or another grid";
        }
    }
    return hypre_StructMatrixHasData(a) && hypre_StructGridBoundingBox(grid) != nullptr
               ? nullptr
               : "the matrix has no values";
}

void write_system(capture::Writer &writer, const Description &description, hypre_StructMatrix *a,
                  hypre_StructVector *b, hypre_StructVector *x) {
    hypre_StructGrid *grid = hypre_StructMatrixGrid(a);
    hypre_BoxArray *boxes = hypre_StructGridBoxes(grid);
    Array<HYPRE_Int> entries;
    for_each_stored_entry(a, [&](HYPRE_Int entry) { entries.push_back(entry); });

    capture::Start start{{}, capture::format_version};
    std::copy_n(capture::magic, sizeof start.magic, start.magic);
    capture::Header header = header_of(description, a);
    header.system.entries = static_cast<int64_t>(entries.size());
    header.given_boxes = header.stored_boxes = hypre_BoxArraySize(boxes);
    writer.write(&start);
    writer.write(&header);
    writer.end_block();

    writer.write(description.settings.data(), description.settings.size());
    for (const HYPRE_Int entry : entries) {
        capture::Offset offset{};
        std::copy_n(hypre_StructStencilElement(hypre_StructMatrixStencil(a), entry),
                    hypre_StructGridNDim(grid), offset.step);
        writer.write(&offset);
    }
    write_boxes(writer, boxes); // as given
    write_boxes(writer, boxes); // as stored
    writer.end_block();

    for (HYPRE_Int box = 0; box < hypre_BoxArraySize(boxes); ++box) {
        hypre_Box *cells = hypre_BoxArrayBox(boxes, box);
        hypre_Box *stored = hypre_BoxArrayBox(hypre_StructMatrixDataSpace(a), box);
        for (const HYPRE_Int entry : entries) {
            write_array(writer, cells, is_constant(a, entry) ? nullptr : stored,
                        hypre_StructMatrixBoxData(a, box, entry),
                        hypre_StructMatrixMemoryLocation(a));
        }
        for (hypre_StructVector *vector : {b, x}) {
            write_array(writer, cells, hypre_BoxArrayBox(hypre_StructVectorDataSpace(vector), box),
                        hypre_StructVectorBoxData(vector, box),
                        hypre_StructVectorMemoryLocation(vector));
        }
    }
    writer.end_block();
}

} // namespace hypre_ep
