"""Compiles each module that has a .pxd file. Without a C compiler, they stay plain Python."""

import os
import sys
from pathlib import Path

import lxml
from Cython.Build import cythonize
from Cython.Compiler import Options
from Cython.Compiler.Errors import CompileError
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
    "binding": False,  # Plain built-in functions are quicker to import and to call.
    "initializedcheck": False,  # The bounds check also catches a view that was never set.
}
# Every array is flat. By default a view has room for eight dimensions, and is slow to copy.
Options.buffer_max_dims = 2


def extension(declarations: Path) -> Extension:
    is_reader = declarations.with_suffix(".pyx").exists()
    source = declarations.with_suffix(".pyx" if is_reader else ".py")
    name = ".".join(declarations.with_suffix("").parts)
    module = Extension(name, [source.as_posix()], lxml.get_include())
    if os.name != "nt":
        # A fused multiply and add would round differently from the build that is not compiled.
        module.extra_compile_args = ["-g0", "-ffp-contract=off"]
        module.extra_link_args = ["-Wl,-x"]  # The names of local symbols only take up room.
        # Unoptimised, the reader would keep an unused function of lxml's that needs libxml2.
        if is_reader or "-O" not in os.environ.get("CFLAGS", ""):
            module.extra_compile_args.append("-O2")
    return module


class BuildAllOrNone(build_ext):
    """The compiled modules call each other in C, so none of them works without the others."""

    def run(self) -> None:
        try:
            self.parallel = self.parallel or os.cpu_count()
            super().run()
        except (BaseError, CCompilerError, CompileError, OSError) as error:
            self.warn(f"lazyextract is not compiled, and will be slower: {error}")
            for module in self.extensions:
                Path(self.build_lib, self.get_ext_filename(module.name)).unlink(missing_ok=True)
            self.extensions = []

    def build_extensions(self) -> None:
        # A missing compiler or header shows here, before the slow translation to C.
        probe = Path(self.build_temp, "probe.c")
        probe.parent.mkdir(parents=True, exist_ok=True)
        probe.write_text("#include <Python.h>\n#include <libxml/tree.h>\n")
        self.compiler.compile([str(probe)], self.build_temp, include_dirs=lxml.get_include())
        translated = cythonize(
            self.extensions,
            build_dir=self.build_temp,
            compiler_directives=DIRECTIVES,
            nthreads=self.parallel if sys.platform == "linux" else 0,
        )
        sources = {module.name: module.sources for module in translated}
        for module in self.extensions:
            module.sources = sources[module.name]
        super().build_extensions()


if __name__ == "__main__":
    modules = [extension(path) for path in sorted(Path("lazyextract").rglob("*.pxd"))]
    setup(ext_modules=modules, cmdclass={"build_ext": BuildAllOrNone})
