import cython

from ..page.blocks cimport Box, TextBlock
from .draft cimport Draft

cdef Py_ssize_t LONGEST_LABEL, NOTICE_BLOCKS, FEWEST_ENTRIES


@cython.locals(block=TextBlock)
cpdef list labels(Draft draft)
@cython.locals(block=TextBlock)
cpdef list rows_of_links(Draft draft)
@cython.locals(block=TextBlock, openings=tuple)
cpdef list consent_banners(Draft draft)
cdef bint _is_small(Draft draft, Box box)
@cython.locals(block=TextBlock, box=Box, index=Py_ssize_t)
cpdef list unnamed_captions(Draft draft)
@cython.locals(box=Box)
cpdef list tables_of_contents(Draft draft)
cdef bint _leads_down_the_page(Draft draft, Box box)
@cython.locals(block=TextBlock, box=Box)
cdef list _labelled_notices(Draft draft)
@cython.locals(block=TextBlock, index=Py_ssize_t)
cdef list _closing_notes(Draft draft)
cdef bint _names_licence(Draft draft, TextBlock block)
@cython.locals(box=Box)
cpdef list hidden(Draft draft)
@cython.locals(opener=TextBlock)
cdef bint _opens(Draft draft, Box box)
