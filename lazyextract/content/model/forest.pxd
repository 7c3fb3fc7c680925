import cython

from .columns cimport Column


@cython.locals(result=Column, places="int[::1]", totals="double[::1]", size=Py_ssize_t)
@cython.locals(width=Py_ssize_t, level=Py_ssize_t, node=Py_ssize_t)
cdef Column _sum_of_leaves(
    const int[::1] tested, const float[::1] cuts, const float[::1] leaves, Py_ssize_t trees,
    const float[::1] rows, Py_ssize_t count,
)

@cython.locals(result=Column, root=Py_ssize_t, node=Py_ssize_t, lower=Py_ssize_t)
cdef Column _sum_of_shares(
    list roots, const long long[::1] children, const long long[::1] tested,
    const double[::1] thresholds, const double[::1] shares, const float[::1] rows, Py_ssize_t count,
)
