/* SPDX-License-Identifier: Apache-2.0 OR MIT */
/*
 * The limit for constant coefficients: FFTW's sine transforms solve the mini-app's `laplace` on a
 * cube, with p = 0 on its walls. Prints the median time of a solve, without the planning.
 * Usage: fft SIDE THREADS
 */
#include <fftw3.h>
#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { rounds = 21 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int ascending(const void *left, const void *right) {
    return (*(const double *)left > *(const double *)right) -
           (*(const double *)left < *(const double *)right);
}

/* Beyond a wall lies a cell's negative image. */
static double relative_residual(const double *b, const double *x, long n) {
    double r_squared = 0;
    double b_squared = 0;
    for (long cell = 0; cell < n * n * n; ++cell) {
        double r = b[cell] - 6 * x[cell];
        for (long stride = 1; stride <= n * n; stride *= n) {
            const long index = cell / stride % n;
            r += index > 0 ? x[cell - stride] : -x[cell];
            r += index < n - 1 ? x[cell + stride] : -x[cell];
        }
        r_squared += r * r;
        b_squared += b[cell] * b[cell];
    }
    return sqrt(r_squared / b_squared);
}

int main(int argc, char **argv) {
    const int n = argc == 3 ? (int)strtol(argv[1], NULL, 10) : 0;
    if (n < 2 || n > 1024) {
        fputs("usage: fft SIDE THREADS, with a side from 2 to 1024\n", stderr);
        return 2;
    }
    const int threads = (int)strtol(argv[2], NULL, 10);
    const long cells = (long)n * n * n;
    double *b = fftw_alloc_real(cells);
    double *x = fftw_alloc_real(cells);
    double *eigenvalues = fftw_alloc_real(n);
    fftw_init_threads();
    fftw_plan_with_nthreads(threads);
    fftw_plan forward =
        fftw_plan_r2r_3d(n, n, n, b, x, FFTW_RODFT10, FFTW_RODFT10, FFTW_RODFT10, FFTW_MEASURE);
    fftw_plan back =
        fftw_plan_r2r_3d(n, n, n, x, x, FFTW_RODFT01, FFTW_RODFT01, FFTW_RODFT01, FFTW_MEASURE);
    for (long cell = 0; cell < cells; ++cell) {
        b[cell] = sin(0.37 * (double)cell);
    }
    for (int mode = 0; mode < n; ++mode) { /* with the transforms' own factor */
        eigenvalues[mode] = (2 - 2 * cos(M_PI * (mode + 1) / n)) * 8 * (double)cells;
    }

    double seconds[rounds];
    for (int round = 0; round < rounds; ++round) {
        const double start = now();
        fftw_execute(forward);
#pragma omp parallel for num_threads(threads)
        for (long row = 0; row < (long)n * n; ++row) {
            for (int i = 0; i < n; ++i) {
                x[row * n + i] /= eigenvalues[i] + eigenvalues[row % n] + eigenvalues[row / n];
            }
        }
        fftw_execute(back);
        seconds[round] = now() - start;
    }
    qsort(seconds, rounds, sizeof *seconds, ascending);
    const double residual = relative_residual(b, x, n);
    printf("%.4f s (%.4f-%.4f), true residual %.1e\n", seconds[rounds / 2], seconds[0],
           seconds[rounds - 1], residual);
    return residual < 1e-8 ? 0 : 1;
}
