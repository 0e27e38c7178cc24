#!/bin/bash
# Installs what is missing, builds, and then tests, calibrates and measures a device.
# Usage: new-device.sh [OPTION]..., with the options of measurements/new-device.sh
set -euo pipefail
cd "$(dirname "$0")/.."
build-aux/packages.sh check
./configure --quiet
make -j"$(nproc)" new-device-programs
measurements/new-device.sh "$@"
