/* Pictures through libpng. Its simplified calls would take 16-bit samples for linear light. */
#include "examples/support/png.h"

#include "examples/support/check.h"
#include "examples/support/output.h"

#include <endian.h>
#include <err.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

static void give_up_reading(png_structp png, png_const_charp message)
{
    const char *path = png_get_error_ptr(png);
    if (ferror(png_get_io_ptr(png)))
        err(EXIT_FAILURE, "cannot read %s", path);
    errx(EXIT_FAILURE, "cannot read %s: %s", path,
         feof(png_get_io_ptr(png)) ? "it ends too soon for a PNG file" : message);
}

struct image read_png(const char *path, int longest_side)
{
    FILE *file = fopen(path, "rb");
    if (!file)
        err(EXIT_FAILURE, "cannot read %s", path);
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        errx(EXIT_FAILURE, "cannot read %s: libpng did not start", path);
    png_init_io(png, file);
    png_set_error_fn(png, (void *)path, give_up_reading, NULL);

    png_read_info(png, info);
    struct image image = {.width = png_get_image_width(png, info), .height = png_get_image_height(png, info)};
    if (image.width > longest_side || image.height > longest_side)
        errx(EXIT_FAILURE, "%s has %dx%d pixels, and the limit is %d a side", path, image.width, image.height,
             longest_side);
    png_set_expand(png);
    if (BYTE_ORDER == LITTLE_ENDIAN)
        png_set_swap(png);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    image.channels = png_get_channels(png, info);
    image.depth = png_get_bit_depth(png, info);

    size_t row_bytes = png_get_rowbytes(png, info);
    png_bytep samples = allocate(image.height * row_bytes);
    for (int row = 0; row < passes * image.height; row++)
        png_read_row(png, samples + row % image.height * row_bytes, NULL);
    png_read_end(png, NULL);
    png_destroy_read_struct(&png, &info, NULL);
    fclose(file);
    image.samples = samples;
    return image;
}

static void give_up_writing(png_structp png, png_const_charp message)
{
    const char *path = png_get_error_ptr(png);
    if (ferror(png_get_io_ptr(png)))
        err(EXIT_FAILURE, "cannot write %s", path);
    errx(EXIT_FAILURE, "cannot write %s: %s", path, message);
}

void write_png(const char *path, const struct image *image)
{
    FILE *file = output_open(path);
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    if (!info)
        errx(EXIT_FAILURE, "cannot write %s: libpng did not start", path);
    png_init_io(png, file);
    png_set_error_fn(png, (void *)path, give_up_writing, NULL);

    int type =
        (image->channels < 3 ? 0 : PNG_COLOR_MASK_COLOR) | (image->channels % 2 ? 0 : PNG_COLOR_MASK_ALPHA);
    png_set_IHDR(png, info, image->width, image->height, image->depth, type, PNG_INTERLACE_NONE,
                 PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
    png_write_info(png, info);
    if (BYTE_ORDER == LITTLE_ENDIAN)
        png_set_swap(png);
    for (int row = 0; row < image->height; row++)
        png_write_row(png, (png_const_bytep)image->samples + row * png_get_rowbytes(png, info));
    png_write_end(png, NULL);

    png_destroy_write_struct(&png, &info);
    output_close();
}
