#!/bin/bash
# Runs test programs with FFT_TEST_DRIVER=cuda on the mock of CUDA. Run it in the build folder.
# Usage: cuda.sh ['PROGRAM [PATTERN]'...], such as cuda.sh 'api/test_random opencl*'
set -euf

mock=$PWD/tests/support/cuda/.libs
export FFT_TEST_DRIVER=cuda LD_LIBRARY_PATH=$mock${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH} LIBFFT_NVRTC=$mock/mock_nvrtc.so
unset LIBFFT_DEVICE CUDA_VISIBLE_DEVICES

if (($# > 0)); then
    runs=("$@")
elif [[ ${FFT_TEST_THOROUGH:-0} == 0 ]]; then
    runs=(drivers/test_cuda{,_chains,_setup} plan/test_clusters 'plan/test_solvers every_solver*' api/test_{callbacks,profile}
        'api/test_fusion *narrow*' 'api/test_isolation on_opencl' 'api/test_threads threads_run*' 'stream/test_streaming *by_pairs'
        'stream/test_streaming *pinned*' runtime/test_{host_arrays,program_cache} 'runtime/test_tuning a_faster*')
else
    runs=(drivers/test_cuda{,_chains,_setup} plan/test_clusters plan/test_{solvers,shapes} stream/test_{streaming,chunk_twiddle}
        api/test_{arrays,callbacks,fusion,isolation,powers_of_two,profile,properties,threads}
        api/test_{random,convolution}' opencl*' runtime/test_{host_arrays,program_cache,tuning})
fi

status=0
for run in "${runs[@]}"; do
    read -r program pattern <<<"$run"
    echo "tests/$run"
    output=$("tests/$program" ${pattern:+"$pattern"} 2>&1) || status=1
    echo "$output"
    [[ $output == *'[       OK ]'* ]] || { echo "FAULT: no test of $run has passed" && status=1; }
done
exit $status
