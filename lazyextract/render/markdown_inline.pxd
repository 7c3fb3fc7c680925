import cython

from .nodes cimport Node


cpdef str paragraph(list children)
cpdef str line(list children, str line_break)
cpdef bint is_verbatim(str text)
cdef bint _may_hold_address(str text)
@cython.locals(character=Py_UCS4)
cdef bint _has_special(str text)


@cython.final
cdef class _Writer:
    cdef str line_break
    cdef bint escapes_dollars, in_link

    @cython.locals(pieces=list, piece=str, joint=str)
    cpdef str write(self, list children, bint in_stars, bint ends_line=*)
    cdef str _prose(self, str text, bint is_glued)
    cdef str _text(self, str text)
    cdef str _node(self, Node node, bint in_stars)
    cdef str _emphasis(self, Node node, str before, str after, bint in_stars)
