# Transforms across MPI ranks: a library of its own, on top of libfft's public calls.
if HAVE_MPI
pkginclude_HEADERS += libfft/mpi.h
pkgconfig_DATA += libfft-mpi.pc

lib_LTLIBRARIES += libfft-mpi.la
libfft_mpi_la_SOURCES =
libfft_mpi_la_LIBADD = libfft.la $(MPI_LIBS) -lm
libfft_mpi_la_LDFLAGS = -shared -version-info 0:0:0 -export-symbols $(srcdir)/libfft/mpi/exports.txt
EXTRA_libfft_mpi_la_DEPENDENCIES = libfft/mpi/exports.txt Makefile
endif
EXTRA_DIST += libfft/mpi/exports.txt
