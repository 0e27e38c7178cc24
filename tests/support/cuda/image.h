/* What the mock's compiler and its driver agree on. This is both C and C++, and includes nothing. */
#ifndef TESTS_SUPPORT_CUDA_IMAGE_H
#define TESTS_SUPPORT_CUDA_IMAGE_H

/* An image is this header, and then a shared object. */
typedef struct {
    char magic[8];
    unsigned long long bytes;
} image_header;
#define IMAGE_MAGIC "mockbin"

/* The shared object's variable `mock_kernel`. The compiler sets the first three fields, and the driver the
 * rest. Every parameter has eight bytes. */
typedef struct {
    void (*run_thread)(const unsigned long long *arguments);
    int parameter_count;
    unsigned cluster_blocks; /* 1 for a kernel without clusters */
    struct {
        unsigned x;
    } thread, block, block_size, grid_size;
    void *shared;
    void (*barrier)(void), (*arrive)(void), (*wait)(void);
    void *(*remote)(void *shared, unsigned rank);
} kernel_interface;

#endif
