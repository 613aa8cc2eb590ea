// What Assimp 5.2 would misread in OBJ and PLY files, put right or refused before it sees them.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

namespace support {

/// The bytes to give Assimp in place of the file's, if it is OBJ or PLY. Throws a `std::runtime_error` that
/// names the cause.
std::optional<std::string> prepared_file(const std::filesystem::path& path);

}  // namespace support
