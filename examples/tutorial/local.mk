# The manual's programs. tests/installed.sh builds those in other languages.
noinst_PROGRAMS += examples/tutorial/queue examples/tutorial/smooth examples/tutorial/tones
examples_tutorial_queue_LDADD = libfft.la $(OPENCL_LIBS)
examples_tutorial_smooth_LDADD = libfft.la
examples_tutorial_tones_LDADD = libfft.la -lm
EXTRA_DIST += examples/tutorial/CMakeLists.txt examples/tutorial/columns.f90 examples/tutorial/hello.cpp
EXTRA_DIST += examples/tutorial/ranks.c
