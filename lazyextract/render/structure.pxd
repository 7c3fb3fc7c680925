import cython

from ..page.blocks cimport Box
from ..page.runs cimport Run, RunReader
from ..source.nodes cimport Nodes
from .containers cimport Containers, Place
from .inline cimport InlineReader
from .nodes cimport Node


@cython.final
cdef class _Builder:
    cdef object page, selection, footnotes, open_figure
    cdef list blocks, runs
    cdef set kept
    cdef dict media_runs, captions, unwritten, tables, ticks
    cdef Nodes nodes
    cdef RunReader reader
    cdef InlineReader inline_reader

    cpdef bint _is_kept(self, Run run)
    cpdef bint _is_shown(self, Run run)
    @cython.locals(box=Box, outer=Box)
    cdef bint _is_caption(self, Run run)
    @cython.locals(place=Place)
    cdef void _add(self, Run run, Containers containers)
    cdef void _add_text(self, Run run, list spans, Place place, str shown)
    cdef str _shown(self, Run run)
