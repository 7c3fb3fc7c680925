import cython

from ..page.blocks cimport Box, TextBlock
from .draft cimport Draft

cdef Py_ssize_t PARAGRAPH, REACH, FEWEST_SLIDES, FEWEST_TEASERS, TEASER_BLOCKS, TEASER_BYTES


@cython.locals(block=TextBlock, index=Py_ssize_t)
cdef list _links_to_others(Draft draft)
@cython.locals(box=Box, group=list)
cdef list _teasers(Draft draft, Py_ssize_t headline)
@cython.locals(block=TextBlock)
cdef bint _is_teaser(Draft draft, Box box)
@cython.locals(own=Box, heading=Box, card=Box)
cdef list _under_own_headlines(Draft draft, Py_ssize_t headline, Box body, Py_ssize_t end)
@cython.locals(box=Box, outer=Box, block=TextBlock)
cdef Box _opened_by(Draft draft, Box heading, Box body)
cdef int _article_of(Draft draft, Box box) except -1
