// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "ep/capture/system.hpp"

namespace hypre_ep::capture {
namespace {

Corners corners_of(const Region &box) {
    return {{box.lo[0], box.lo[1], box.lo[2]}, {box.hi[0], box.hi[1], box.hi[2]}};
}

Header header_of(Comm comm, const Description &description, const Shape &shape) {
    Header header{};
    System &system = header.system;
    system.solver = name_of(description.solver);
    system.preconditioner = name_of(description.preconditioner);
    system.bounds = corners_of(shape.bounds);
    std::copy_n(shape.periods, 3, system.periods);
    system.ranks = mpi::size(comm);
    system.dimensions = shape.dimensions;
    system.is_symmetric = shape.is_symmetric ? 1 : 0;
    system.is_constant = shape.is_constant ? 1 : 0;
    system.entries = static_cast<int64_t>(shape.entries.size());
    header.rank = mpi::rank(comm);
    header.settings = static_cast<int64_t>(description.settings.size());
    header.given_boxes = header.stored_boxes = static_cast<int64_t>(shape.boxes.size());
    return header;
}

void write_boxes(Writer &writer, const Array<Region> &boxes) {
    for (const Region &box : boxes) {
        const Corners corners = corners_of(box);
        writer.write(&corners);
    }
}

} // namespace

Name name_of(const char *text) {
    Name name{};
    snprintf(name.text, sizeof name.text, "%s", text);
    return name;
}

void write_system(Writer &writer, Comm comm, const Description &description, const Shape &shape,
                  Source &source) {
    Start start{{}, format_version};
    std::copy_n(magic, sizeof start.magic, start.magic);
    const Header header = header_of(comm, description, shape);
    writer.write(&start);
    writer.write(&header);
    writer.end_block();

    writer.write(description.settings.data(), description.settings.size());
    writer.write(shape.entries.data(), shape.entries.size());
    write_boxes(writer, shape.boxes); // as given
    write_boxes(writer, shape.boxes); // as stored
    writer.end_block();

    Array<Real> values;
    Array<double> row;
    for (size_t box = 0; box < shape.boxes.size(); ++box) {
        values.resize(shape.boxes[box].cells());
        row.resize(shape.boxes[box].size(0));
        for (size_t array = 0; !values.empty() && array < shape.entries.size() + 2; ++array) {
            source.read(static_cast<Int>(box), array, values.data());
            for (const Real *first = values.begin(); first != values.end(); first += row.size()) {
                std::copy_n(first, row.size(), row.begin());
                writer.add_row(row);
            }
            writer.end_rows();
        }
    }
    writer.end_block();
}

} // namespace hypre_ep::capture
