// SPDX-License-Identifier: Apache-2.0 OR MIT
#include "miniapp/input/xml/xml_file.hpp"

#include "miniapp/input/xml/xml_parser.hpp"

#include <algorithm>
#include <filesystem>
#include <sstream>
#include <utility>

namespace miniapp {
namespace {

namespace fs = std::filesystem;

constexpr size_t max_include_depth = 16;
constexpr int max_includes = 10'000;

// Their includes are physics or output, and need not be at hand.
constexpr const char *includes_that_matter =
    ".//include[not(ancestor::include or ancestor::MaterialProperties or "
    "ancestor::DataArchiver)]";

class Loader {
public:
    explicit Loader(const std::vector<std::string> &include_folders)
        : include_folders_(include_folders) {}

    void load(const std::string &path, pugi::xml_document &document) {
        bytes_ += parse_xml(path, document);
    }

    void resolve_includes(const std::string &path, Node top, const std::string &section) {
        std::error_code unknown;
        open_.emplace_back(fs::weakly_canonical(fs::absolute(path, unknown), unknown), section);
        for (const pugi::xpath_node &include : top.select_nodes(includes_that_matter)) {
            resolve(path, include.node());
        }
        open_.pop_back();
    }

private:
    bool may_be_missing(Node include) const {
        return in_boundary_conditions_ ||
               !include.select_node("ancestor::BoundaryConditions").node().empty();
    }

    // Uintah's own inputs name their includes from a folder above them, where it is started.
    std::vector<fs::path> search_folders(const std::string &including) const {
        std::vector<fs::path> folders{fs::path(including).parent_path()};
        folders.insert(folders.end(), include_folders_.begin(), include_folders_.end());
        folders.emplace_back();
        for (auto file = open_.rbegin(); file != open_.rend(); ++file) {
            for (fs::path folder = file->first; folder.has_relative_path();) {
                folder = folders.emplace_back(folder.parent_path());
            }
        }
        return folders;
    }

    // Empty if the file is missing and may be.
    std::string find_file(const std::string &including, Node include) const {
        const std::string href = trimmed(include.attribute("href").value());
        if (href.empty()) {
            fail(include, "has no href");
        }
        std::error_code unknown;
        for (const fs::path &folder : search_folders(including)) {
            if (fs::is_regular_file(folder / href, unknown)) {
                return (folder / href).string();
            }
        }
        if (!may_be_missing(include)) {
            fail(include, "there is no file " + in_quotes(href) +
                              " beside this one, in a folder above it or in the working folder; "
                              "see --include-path");
        }
        return "";
    }

    void check_limits(Node include, const std::string &path, const std::string &section) {
        std::error_code unknown;
        const std::pair wanted(fs::weakly_canonical(fs::absolute(path, unknown), unknown), section);
        if (std::count(open_.begin(), open_.end(), wanted) > 0) {
            fail(include, "the includes form a cycle through " + path);
        }
        if (open_.size() > max_include_depth) {
            fail(include, "includes nest more than " + std::to_string(max_include_depth) + " deep");
        }
        if (++includes_ > max_includes || bytes_ > max_input_megabytes << 20) {
            fail(include, "there are more than " + std::to_string(max_includes) + " includes, or " +
                              std::to_string(max_input_megabytes) + " MB of them");
        }
    }

    void resolve(const std::string &including, Node include) {
        const std::string path = find_file(including, include);
        if (path.empty()) {
            return;
        }
        const std::string section = trimmed(include.attribute("section").value());
        check_limits(include, path, section);
        pugi::xml_document document;
        load(path, document);
        Node part = document.document_element();
        const std::string root = part.name();
        if (root != "Uintah_Include" && root != "Uintah_specification") {
            fail(part, "an included file starts with <Uintah_Include> or <Uintah_specification>");
        }
        std::istringstream steps(section);
        for (std::string step; std::getline(steps, step, '/');) {
            part = step.empty() ? part : part.child(step.c_str());
        }
        if (part.empty()) {
            fail(include, path + " has no section " + in_quotes(section));
        }
        const bool outer = std::exchange(in_boundary_conditions_, may_be_missing(include));
        resolve_includes(path, part, section);
        in_boundary_conditions_ = outer;
        if (part != document.document_element()) {
            include.parent().insert_copy_before(part, include);
        } else {
            for (const Node child : part.children()) {
                include.parent().insert_copy_before(child, include);
            }
        }
        include.parent().remove_child(include);
    }

    const std::vector<std::string> &include_folders_;
    std::vector<std::pair<fs::path, std::string>> open_;
    size_t bytes_ = 0;
    int includes_ = 0;
    bool in_boundary_conditions_ = false; // of a file that includes the current one
};

} // namespace

void load_xml(const std::string &path, const std::vector<std::string> &include_folders,
              pugi::xml_document &document) {
    Loader loader(include_folders);
    loader.load(path, document);
    loader.resolve_includes(path, document.document_element(), "");
}

std::string where(Node node) {
    return std::string(node.attribute(place_attribute).value()) + ": <" + node.name() + ">";
}

void fail(Node node, const std::string &message) {
    throw InputError(where(node) + ": " + message);
}

Node optional_child(Node parent, const char *name) {
    const Node node = parent.child(name);
    if (const Node again = node.next_sibling(name)) {
        fail(again, "given twice");
    }
    return node;
}

Node required_child(Node parent, const char *name) {
    const Node node = optional_child(parent, name);
    if (node.empty()) {
        fail(parent, std::string("has no <") + name + ">");
    }
    return node;
}

void allow_only(Node parent, const std::vector<std::string> &names, const std::string &kind) {
    for (const Node child : parent.children()) {
        if (child.type() != pugi::node_element ||
            std::count(names.begin(), names.end(), child.name()) > 0) {
            continue;
        }
        for (const std::string &name : names) {
            if (lowercase(name) == lowercase(child.name())) {
                fail(child, "tags are case-sensitive; write <" + name + ">");
            }
        }
        fail(child, "is not " + kind + "; those are " + joined(names));
    }
}

std::vector<Node> find_all(Node root, const std::string &xpath) {
    pugi::xpath_node_set found = root.select_nodes(xpath.c_str());
    found.sort();
    std::vector<Node> nodes;
    for (const pugi::xpath_node &one : found) {
        nodes.push_back(one.node());
    }
    return nodes;
}

std::string text_of(Node node) {
    std::string text;
    for (const Node part : node.children()) {
        text += part.value();
    }
    return text;
}

} // namespace miniapp
