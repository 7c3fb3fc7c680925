"""Compiles each module that has a .pxd file. Without a C compiler, they stay plain Python."""

import os
from pathlib import Path

import lxml
from Cython.Build import cythonize
from setuptools import Extension, setup
from setuptools.command.build_ext import build_ext
from setuptools.errors import BaseError, CCompilerError

# The C types stand in the .pxd files, so that the annotations can be ordinary ones.
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "nonecheck": True,
    "auto_pickle": False,
}
# A fused multiply and add would round differently from the build that is not compiled.
FLAGS = [] if os.name == "nt" else ["-O2", "-g0", "-ffp-contract=off"]


def extension(declarations: Path) -> Extension:
    source = declarations.with_suffix(".pyx")
    source = source if source.exists() else declarations.with_suffix(".py")
    name = ".".join(declarations.with_suffix("").parts)
    return Extension(name, [source.as_posix()], lxml.get_include(), extra_compile_args=FLAGS)


class BuildAllOrNone(build_ext):
    """The compiled modules call each other in C, so none of them works without the others."""

    def run(self) -> None:
        try:
            self.parallel = self.parallel or os.cpu_count()
            super().run()
        except (BaseError, CCompilerError, OSError) as error:
            self.warn(f"lazyextract is not compiled, and will be slower: {error}")
            for module in self.extensions:
                Path(self.build_lib, self.get_ext_filename(module.name)).unlink(missing_ok=True)
            self.extensions = []


if __name__ == "__main__":
    modules = [extension(path) for path in sorted(Path("lazyextract").rglob("*.pxd"))]
    setup(
        ext_modules=cythonize(modules, build_dir="build", compiler_directives=DIRECTIVES),
        cmdclass={"build_ext": BuildAllOrNone},
    )
