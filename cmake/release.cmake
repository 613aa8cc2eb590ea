# cmake -DREPOSITORY=owner/name -DOUTPUT=folder [-DARCHIVE=file] -P release.cmake
#
# Writes the Conan recipe and the vcpkg port for this version's tag on GitHub, laid out as ConanCenter and vcpkg's
# registry have them. They are the checkout's own, but for where the sources come from. Both hold a checksum of the
# tag's archive, so they cannot be kept in the repository. ARCHIVE is a copy of it; otherwise it is downloaded.
cmake_minimum_required(VERSION 3.24)
if(NOT REPOSITORY MATCHES "^[-A-Za-z0-9_.]+/[-A-Za-z0-9_.]+$" OR NOT OUTPUT)
  message(FATAL_ERROR "give -DREPOSITORY=owner/name and -DOUTPUT=folder")
endif()
set(here ${CMAKE_CURRENT_LIST_DIR})
file(READ ${here}/../CMakeLists.txt project)
string(REGEX MATCH "project\\(raypick VERSION ([0-9.]+)" unused "${project}")
set(version ${CMAKE_MATCH_1})
set(homepage https://github.com/${REPOSITORY})
set(url ${homepage}/archive/refs/tags/v${version}.tar.gz)

if(NOT ARCHIVE)
  set(ARCHIVE ${OUTPUT}/v${version}.tar.gz)
  file(DOWNLOAD ${url} ${ARCHIVE} TLS_VERIFY ON STATUS status)
  if(NOT status MATCHES "^0;")
    message(FATAL_ERROR "cannot download ${url}, so the tag may not have been pushed: ${status}")
  endif()
endif()
file(SHA256 ${ARCHIVE} sha256)
file(SHA512 ${ARCHIVE} sha512)

# Replaces what `pattern` matches in a file, and fails if it matches nothing.
function(rewrite path pattern replacement)
  file(READ ${path} before)
  string(REGEX REPLACE "${pattern}" "${replacement}" after "${before}")
  if(after STREQUAL before)
    message(FATAL_ERROR "${path} has nothing that matches ${pattern}")
  endif()
  file(WRITE ${path} "${after}")
endfunction()

set(recipe ${OUTPUT}/recipes/raypick/all)
set(port ${OUTPUT}/ports/raypick)
file(REMOVE_RECURSE ${recipe} ${port})

file(COPY ${here}/conan/ DESTINATION ${recipe} PATTERN build EXCLUDE PATTERN __pycache__ EXCLUDE)
file(COPY_FILE ${here}/../tests/packaging/main.cpp ${recipe}/test_package/test_package.cpp)
rewrite(${recipe}/test_package/CMakeLists.txt "[./]+tests/packaging/main.cpp" test_package.cpp)
rewrite(${recipe}/conanfile.py "^[^\n]+\n\nimport os\nimport re\n" "import os\n")
rewrite(${recipe}/conanfile.py "copy, load," "copy, get,")
rewrite(${recipe}/conanfile.py "    topics ="
  "    url = \"https://github.com/conan-io/conan-center-index\"\n    homepage = \"${homepage}\"\n    topics =")
rewrite(${recipe}/conanfile.py "# From here .*    def requirements"
  "def source(self):\n        get(self, **self.conan_data[\"sources\"][self.version], strip_root=True)\n\n    def requirements")
file(WRITE ${recipe}/conandata.yml "sources:\n  \"${version}\":\n    url: \"${url}\"\n    sha256: \"${sha256}\"\n")
file(WRITE ${recipe}/../config.yml "versions:\n  \"${version}\":\n    folder: all\n")

file(COPY ${here}/vcpkg/raypick/ DESTINATION ${port})
rewrite(${port}/vcpkg.json "  \"license\"" "  \"homepage\": \"${homepage}\",\n  \"license\"")
rewrite(${port}/portfile.cmake "^#.* ABSOLUTE\\)\n" "vcpkg_from_github(
    OUT_SOURCE_PATH SOURCE_PATH
    REPO ${REPOSITORY}
    REF \"v\${VERSION}\"
    SHA512 ${sha512}
    HEAD_REF main
)
")
