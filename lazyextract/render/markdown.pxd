import cython

from .markdown_inline cimport is_verbatim, line, paragraph
from .nodes cimport Node, is_bulk


@cython.locals(node=Node)
cpdef str write_blocks(list nodes, bint is_tight=*, bint is_nested=*)
@cython.locals(node=Node)
cdef list _flattened(list nodes)
cdef str _block(Node node, bint is_nested)
cdef str _item(Node item, bint is_tight)
cpdef bint _is_simple(Node item)
cpdef bint _is_display(child)
cpdef str _prefixed(str text, str first, str rest)
