#include <fstream>
#include <map>
#include <sstream>
#include <stdexcept>
#include <string_view>

#include <assimp/BaseImporter.h>

#include "support/prepared_file.hpp"

namespace support {
namespace {

/// Takes the next line that is not blank off the front of a text, without its indent. Empty at the end.
std::string_view take_line(std::string_view& text) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(" \t\r\n")));
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    return line;
}

/// Assimp takes a comment after a face for an index. It also skips a line that starts with a blank or a byte
/// order mark, which shifts every later vertex.
std::string prepared_obj(std::string_view text) {
    if (text.find('\0') != std::string_view::npos) {
        throw std::runtime_error("it is not ASCII or UTF-8 text, as an OBJ file must be");
    }
    text.remove_prefix(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
    std::string result;
    for (std::string_view line; !(line = take_line(text)).empty();) {
        // The name of a material or a group may have a number sign in it.
        const bool is_geometry = std::string_view("vflp").find(line[0]) != std::string_view::npos;
        result.append(is_geometry ? line.substr(0, line.find('#')) : line).push_back('\n');
    }
    // Of a very short file it would say only that it is too small.
    return result + "# the end of the file\n";
}

struct PlyHeader {
    bool is_text = false;
    // They are not integers, so that no count in a file can overflow them.
    double elements = 0;
    double least_bytes = 0;  ///< If it is binary, and every list is empty.
};

/// Leaves `file` at the line ending after the header.
PlyHeader take_ply_header(std::string_view& file) {
    const std::map<std::string, int> wide_types{{"short", 2}, {"ushort", 2},  {"int16", 2},  {"uint16", 2},
                                                {"int", 4},   {"uint", 4},    {"int32", 4},  {"uint32", 4},
                                                {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
    PlyHeader header;
    double count = 0;
    for (std::string_view line; !(line = take_line(file)).starts_with("end_header");) {
        if (line.empty()) {
            throw std::runtime_error("it has no end_header line, so it is cut short or is not a PLY file");
        }
        std::istringstream words{std::string(line)};
        std::string keyword;
        std::string name;
        words >> keyword >> name;
        if (keyword == "format") {
            header.is_text = name == "ascii";
        } else if (keyword == "element" && words >> count) {
            header.elements += count;
        } else if (keyword == "property") {
            header.least_bytes += count * (wide_types.contains(name) ? wide_types.at(name) : 1);
        }
    }
    return header;
}

/// Assimp never returns from a header that has no end, and it makes up whatever else is missing.
std::string prepared_ply(std::string file) {
    std::string_view body = file;
    const PlyHeader header = take_ply_header(body);
    const std::size_t header_end = file.size() - body.size();
    const bool ends_in_newline = body.starts_with('\n');
    double lines = 0;
    while (header.is_text && !take_line(body).empty()) {
        ++lines;
    }
    if (header.is_text ? lines < header.elements : static_cast<double>(body.size()) <= header.least_bytes) {
        throw std::runtime_error("it is cut short: it has less data than its header promises");
    }
    // After the header it drops a byte of 10, even from a number, unless that is the end of a "\r\n".
    if (!header.is_text && ends_in_newline) {
        file.insert(header_end, "\r");
    }
    return file;
}

}  // namespace

std::optional<std::string> prepared_file(const std::filesystem::path& path) {
    const std::string extension = Assimp::BaseImporter::GetExtension(path.string());
    if (extension != "obj" && extension != "ply") {
        return std::nullopt;
    }
    std::ostringstream bytes;
    if (!(bytes << std::ifstream(path, std::ios::binary).rdbuf())) {
        throw std::runtime_error("it is empty, or cannot be read");
    }
    return extension == "obj" ? prepared_obj(bytes.str()) : prepared_ply(bytes.str());
}

}  // namespace support
