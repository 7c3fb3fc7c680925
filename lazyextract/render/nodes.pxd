import cython


@cython.final
cdef class Node:
    cdef public str tag, shown
    cdef public list children
    cdef public dict attributes
    cdef public object box

    cpdef Node add(self, Node node)
