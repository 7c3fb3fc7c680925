import cython

cdef bint COMPILED
cdef unsigned int _OPENING, _LETTER_BITS, _OPENING_BITS


@cython.final
cdef class Sieve:
    cdef bytearray _bits

    @cython.locals(code=cython.uint, letter=Py_UCS4)
    cpdef bint passes(self, str text) except -1


cdef bint _is_letter(Py_UCS4 letter) noexcept
cdef unsigned int _followed_by(unsigned int code, Py_UCS4 letter) noexcept
cdef unsigned int _slot(unsigned int code) noexcept
