/* Follows a wave packet through a 2-D harmonic trap by the split-step method, with hbar = mass = 1.
 * The wave function stays on the device: libfft's transforms and our own kernels take turns on one queue. */
#include "examples/support/check.h"
#include "examples/support/device.h"
#include "examples/support/options.h"

#include <complex.h>
#include <getopt.h>
#include <libfft/opencl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { MAX_STEPS = 1000000, STEPS_IN_FLIGHT = 256 };

static const char usage[] =
    "Usage: schroedinger [OPTION]...\n"
    "Follows a wave packet through a 2-D harmonic trap on an OpenCL device, in single precision,\n"
    "and compares with the exact solution.\n"
    "\n"
    "  -g, --grid XxY       points along each axis, or one number for both (default: 240x210)\n"
    "  -t, --time T         how long; the trap's periods are 6.28 and 4.19 (default: 2)\n"
    "  -s, --steps N        in how many steps, at most 1000000 (default: 400)\n"
    "  -e, --tolerance E    fail above this relative L2 error (default: 1e-3)\n"
    "  -d, --device DEVICE  an OpenCL device's index, or part of its name\n"
    "                       (default: $LIBFFT_DEVICE, else the best)\n"
    "  -h, --help           print this text\n";

static const char kernel_source[] = {
#include "examples/schroedinger.cl.inc"
};

/* The side of the periodic square, wide enough that the packet never feels its edge. */
static const cl_float box = 16;

/* Along each axis: the trap's angular frequency, and how the packet starts. */
static const struct {
    double frequency, position, momentum;
} motions[2] = {{1, 2, 0}, {1.5, 0, 2}};

struct request {
    int64_t grid[2];
    double time, tolerance;
    int steps;
    const char *device;
};

static struct request parse_arguments(int argc, char **argv)
{
    static const struct option options[] = {{"grid", required_argument, NULL, 'g'},
                                            {"time", required_argument, NULL, 't'},
                                            {"steps", required_argument, NULL, 's'},
                                            {"tolerance", required_argument, NULL, 'e'},
                                            {"device", required_argument, NULL, 'd'},
                                            {"help", no_argument, NULL, 'h'},
                                            {0}};
    struct request request = {.grid = {240, 210}, .time = 2, .steps = 400, .tolerance = 1e-3};
    for (int option; (option = getopt_long(argc, argv, "g:t:s:e:d:h", options, NULL)) != -1;) {
        switch (option) {
        case 'g': parse_grid("--grid", optarg, 2, request.grid); break;
        case 't': request.time = parse_positive("--time", optarg); break;
        case 's': request.steps = parse_count("--steps", optarg, 1, MAX_STEPS); break;
        case 'e': request.tolerance = parse_positive("--tolerance", optarg); break;
        case 'd': request.device = optarg; break;
        default: help_or_refuse(option, usage);
        }
    }
    refuse_operands(argc, argv);
    return request;
}

/* A coherent state: a Gaussian that keeps its shape, while its centre q and momentum p move classically. */
static double complex exact(const int64_t grid[2], int64_t point, double t)
{
    int64_t indices[2] = {point / grid[1], point % grid[1]};
    double complex psi = 1;
    for (int axis = 0; axis < 2; axis++) {
        double w = motions[axis].frequency, q0 = motions[axis].position, p0 = motions[axis].momentum;
        double q = q0 * cos(w * t) + p0 / w * sin(w * t);
        double p = p0 * cos(w * t) - q0 * w * sin(w * t);
        double x = box * ((double)indices[axis] / grid[axis] - 0.5);
        psi *= pow(w / M_PI, 0.25) * cexp(-w * (x - q) * (x - q) / 2 + I * (p * (x - q / 2) - w * t / 2));
    }
    return psi;
}

struct solver {
    cl_command_queue queue;
    size_t range[2];
    cl_mem psi;
    cl_kernel kick, drift;
    fft_plan_t *forward, *backward;
};

/* Only the kick takes the last. */
enum { ARGUMENT_PSI, ARGUMENT_DURATION, ARGUMENT_BOX, ARGUMENT_FREQUENCY };

static cl_kernel make_kernel(cl_program program, const char *name, cl_mem psi)
{
    cl_int code;
    cl_kernel kernel = clCreateKernel(program, name, &code);
    check_cl(code, "make a kernel");
    check_cl(clSetKernelArg(kernel, ARGUMENT_PSI, sizeof(cl_mem), &psi), "pass the wave function");
    check_cl(clSetKernelArg(kernel, ARGUMENT_BOX, sizeof box, &box), "pass the box");
    return kernel;
}

static struct solver solver_make(const struct device *device, const int64_t grid[2], size_t bytes)
{
    struct solver solver = {.queue = device->queue, .range = {grid[1], grid[0]}};
    cl_int code;
    solver.psi = clCreateBuffer(device->context, CL_MEM_READ_WRITE, bytes, NULL, &code);
    check_cl(code, "hold this grid on the device");

    cl_program program = device_build(device, kernel_source);
    solver.kick = make_kernel(program, "kick", solver.psi);
    solver.drift = make_kernel(program, "drift", solver.psi);
    clReleaseProgram(program);
    cl_float2 frequency = {{motions[0].frequency, motions[1].frequency}};
    check_cl(clSetKernelArg(solver.kick, ARGUMENT_FREQUENCY, sizeof frequency, &frequency), "pass the trap");

    fft_problem problem = {.rank = 2, .shape = {grid[0], grid[1]}, .in_place = true};
    check_fft(fft_plan_opencl(&solver.forward, &problem, NULL, solver.queue));
    problem.direction = FFT_DIRECTION_BACKWARD;
    problem.scaling = FFT_SCALE_N;
    check_fft(fft_plan_opencl(&solver.backward, &problem, NULL, solver.queue));
    return solver;
}

static void solver_free(struct solver *solver)
{
    fft_destroy(solver->backward);
    fft_destroy(solver->forward);
    clReleaseKernel(solver->drift);
    clReleaseKernel(solver->kick);
    clReleaseMemObject(solver->psi);
}

static void apply(const struct solver *solver, cl_kernel kernel, cl_float duration)
{
    check_cl(clSetKernelArg(kernel, ARGUMENT_DURATION, sizeof duration, &duration), "pass the duration");
    check_cl(clEnqueueNDRangeKernel(solver->queue, kernel, 2, NULL, solver->range, NULL, 0, NULL, NULL),
             "run a kernel");
}

/* Strang's splitting: half a kick, a drift, half a kick. The halves of neighbouring steps merge. */
static void evolve(const struct solver *solver, int steps, double dt)
{
    fft_buffers buffers = {.in = solver->psi, .out = solver->psi};
    apply(solver, solver->kick, dt / 2);
    for (int step = 1; step <= steps; step++) {
        check_fft(fft_enqueue(solver->forward, solver->queue, &buffers, 0, NULL, NULL));
        apply(solver, solver->drift, dt);
        check_fft(fft_enqueue(solver->backward, solver->queue, &buffers, 0, NULL, NULL));
        apply(solver, solver->kick, step < steps ? dt : dt / 2);
        /* Nothing above waits, and waiting commands take host memory. */
        if (step % STEPS_IN_FLIGHT == 0)
            check_cl(clFinish(solver->queue), "run the steps");
    }
}

static double relative_error(const float complex *psi, const int64_t grid[2], double time)
{
    double difference = 0, norm = 0;
    for (int64_t point = 0; point < grid[0] * grid[1]; point++) {
        double complex expected = exact(grid, point, time);
        difference += pow(cabs(psi[point] - expected), 2);
        norm += pow(cabs(expected), 2);
    }
    return sqrt(difference / norm);
}

int main(int argc, char **argv)
{
    struct request request = parse_arguments(argc, argv);
    int64_t points = request.grid[0] * request.grid[1];
    size_t bytes = points * sizeof(float complex);
    struct device device = device_open(request.device);
    printf("Device: %s\n", device.name);
    struct solver solver = solver_make(&device, request.grid, bytes);

    float complex *psi = allocate(bytes);
    for (int64_t point = 0; point < points; point++)
        psi[point] = exact(request.grid, point, 0);
    check_cl(clEnqueueWriteBuffer(device.queue, solver.psi, CL_TRUE, 0, bytes, psi, 0, NULL, NULL),
             "upload the wave function");
    evolve(&solver, request.steps, request.time / request.steps);
    check_cl(clEnqueueReadBuffer(device.queue, solver.psi, CL_TRUE, 0, bytes, psi, 0, NULL, NULL),
             "download the wave function");
    double error = relative_error(psi, request.grid, request.time);

    free(psi);
    solver_free(&solver);
    device_close(&device);
    check_error(error, request.tolerance, "the steps may be too long or too many, or the grid too coarse");
    return EXIT_SUCCESS;
}
