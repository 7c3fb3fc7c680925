import cython

cdef bint COMPILED
cdef Py_ssize_t _STOCK
cdef double[::1] _spare


@cython.final
cdef class Column:
    cdef readonly Py_ssize_t size
    cdef double[::1] values

    cdef double at(self, Py_ssize_t index)
    cpdef double sum(self)
    cpdef Py_ssize_t argmax(self)
    cpdef Column part(self, Py_ssize_t start, Py_ssize_t end)
    cpdef Column shifted(self, Py_ssize_t steps, double missing)
    @cython.locals(index=Py_ssize_t)
    cpdef Column take(self, Column indices)
    cpdef Column prefix_sums(self)
    @cython.locals(start=Py_ssize_t, end=Py_ssize_t)
    cpdef Column between(self, Column starts, Column ends)
    @cython.locals(group=Py_ssize_t)
    cpdef Column sums_by(self, Column groups, Py_ssize_t count)
    cpdef Column last_nonzero(self, double missing)
    cpdef Column next_nonzero(self, double missing)
    cpdef void copy_to(self, float[::1] table, Py_ssize_t row)


@cython.locals(result=Column, number=double)
cpdef Column as_column(value, Py_ssize_t size)
