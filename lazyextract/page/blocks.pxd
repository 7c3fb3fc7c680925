import cython

from ..source.nodes cimport Nodes
from .furniture cimport is_furniture
from .scan cimport Scan

cdef int BOX, BREAK, CODE, EMPHASIS, FORMULA, INLINE, LINK, SKIP, _BULK, _OPEN_BOX, JUDGED_ROWS, _DEEPEST
cdef int HIDES, IS_FLEX, IS_LABELLED, IS_TARGET, MAY_BE_CODE, MAY_BE_FURNITURE, ROLE_BITS
cdef frozenset FURNITURE_TAGS, INSET_TAGS, _NO_TEXT_TAGS


@cython.final
cdef class Box:
    cdef readonly Scan scan
    cdef readonly Box parent
    cdef readonly str tag, classes, labels
    cdef readonly int node, number, start, end
    cdef readonly bint hidden


@cython.final
cdef class TextBlock:
    cdef readonly str text, inline_tag, inline_classes
    cdef readonly Box box
    cdef readonly int after, link_length, emphasis_length, images
    cdef readonly tuple pieces


cdef class Layout:
    cdef readonly Scan scan
    cdef readonly Nodes nodes
    cdef readonly Py_ssize_t node
    cdef readonly list blocks, boxes, insets, skipped
    cdef readonly dict targets, bulks
    cdef readonly set formulas


@cython.final
cdef class _Walk:
    cdef Scan scan
    cdef Nodes nodes
    cdef Layout layout
    cdef Box box
    cdef object removed, skip
    cdef dict overrides
    cdef list pieces, texts
    cdef str inline_classes, inline_tag
    cdef bint skips_dialogs, skips_menus, by_lines, reads_hidden, is_abutting
    cdef Py_ssize_t top, start, after, bulk_start, depth
    cdef Py_ssize_t in_link, in_emphasis, link_length, emphasis_length, images

    @cython.locals(parent=Py_ssize_t, following=Py_ssize_t, end=Py_ssize_t, role=int, node=Py_ssize_t)
    cdef void _run(self, list opened, Py_ssize_t most)
    @cython.locals(tag=str, text=str, traits=int, role=int, is_unread=bint)
    cdef int _enter(self, Py_ssize_t node) except -1
    @cython.locals(role=int)
    cdef int _role(self, Py_ssize_t node, str tag, int traits) except -1
    cdef bint _wraps_boxes(self, Py_ssize_t node, str tag)
    cdef bint _stands_apart(self, Py_ssize_t node, str text)
    @cython.locals(name=str, labels=str, box=Box, end=Py_ssize_t)
    @cython.locals(is_suspect=bint, may_be_skipped=bint, may_be_long=bint)
    cdef int _open_box(self, Py_ssize_t node, str tag, int traits) except -1
    @cython.locals(box=Box)
    cdef Box _new_box(self, Py_ssize_t node, str tag, Box parent)
    cdef void _leave(self, Py_ssize_t node, int role)
    cdef void _add(self, str text, Py_ssize_t holder)
    cdef void _break_line(self, Py_ssize_t node)
    cdef void _add_code(self, Py_ssize_t node)
    cdef void _add_icon_label(self, Py_ssize_t cell)
    @cython.locals(text=str, block=TextBlock)
    cdef void _end_block(self)
    @cython.locals(block=TextBlock)
    cdef TextBlock _new_block(self, str text, Box box)
