# Everything that Tessera needs to build and run, apart from the GPU's driver. See docs/install.md.
name: tessera
channels:
  - conda-forge
  - nodefaults
dependencies:
  - c-compiler
  - cxx-compiler
  - cmake>=3.22
  - ninja
  - git
  - cli11
  - fftw
  - fmt
  - hdf5
  - libnetcdf
  - nlohmann_json
  - openmpi
  - zlib
  # For plot-energy and plot-scaling.
  - python>=3.10
  - matplotlib-base
  # The GPU path. CUDA 12 runs on older drivers than 13, which clusters often have.
  - cuda-version=12
  - cuda-nvcc
  - cuda-cudart-dev
  - cuda-cudart-static
  - cuda-nvtx-dev
  - libcublas-dev
  - libcufft-dev
  - nccl
