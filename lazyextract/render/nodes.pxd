import cython

cdef dict _NO_ATTRIBUTES


@cython.final
cdef class Node:
    cdef public str tag, shown, href
    cdef public list children
    cdef public dict attributes
    cdef public object box

    cpdef Node add(self, Node node)


cpdef bint is_bulk(Node row)
