"""Packages the checkout that this file is in. ../release.cmake turns it into the recipe for a tagged release."""

import os
import re

from conan import ConanFile
from conan.tools.build import check_min_cppstd
from conan.tools.cmake import CMake, cmake_layout
from conan.tools.files import copy, load, rm, rmdir

required_conan_version = ">=2.0"


class Raypick(ConanFile):
    name = "raypick"
    description = "Finds what is under a cursor or inside a lasso, as it is drawn"
    license = "MIT"
    topics = ("picking", "ray-casting", "selection", "header-only")
    package_type = "header-library"
    settings = "os", "arch", "compiler", "build_type"
    no_copy_source = True
    generators = "CMakeDeps", "CMakeToolchain"

    # From here to `requirements`, only for a checkout.
    @property
    def _checkout(self):
        return os.path.join(self.recipe_folder, "..", "..")

    def set_version(self):
        project = load(self, os.path.join(self._checkout, "CMakeLists.txt"))
        self.version = re.search(r"project\(raypick VERSION (\S+)", project).group(1)

    def export_sources(self):
        for pattern in ("CMakeLists.txt", "LICENSE", "cmake/*", "include/*"):
            copy(self, pattern, self._checkout, self.export_sources_folder, excludes=("build", "cmake/conan"))

    def requirements(self):
        self.requires("glm/[>=0.9.9.8 <1.1]", transitive_headers=True)

    def validate(self):
        check_min_cppstd(self, 20)

    def layout(self):
        cmake_layout(self)

    def package_id(self):
        self.info.clear()

    def build(self):
        CMake(self).configure({"RAYPICK_BUILD_TESTS": "OFF", "RAYPICK_BUILD_EXAMPLES": "OFF"})

    def package(self):
        CMake(self).install()
        copy(self, "LICENSE", self.source_folder, os.path.join(self.package_folder, "licenses"))
        # Conan's generators write their own package files.
        rm(self, "raypick*.cmake", os.path.join(self.package_folder, "share", "raypick"))
        rmdir(self, os.path.join(self.package_folder, "share", "pkgconfig"))

    def package_info(self):
        self.cpp_info.bindirs = []
        self.cpp_info.libdirs = []
        modules = ["share/raypick/compiled_target.cmake", "share/raypick/installed_shaders.cmake"]
        self.cpp_info.set_property("cmake_build_modules", modules)
