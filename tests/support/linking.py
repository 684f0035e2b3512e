"""How the tests link with stock Clang."""


def stock_flags(config):
    """What stock Clang needs to find omp.h, libomp and the device runtime."""
    if config.llvm_version == 19:
        return ""
    folder = f"{config.project_lib_dir}/openmp"
    return (
        f"--start-no-unused-arguments -idirafter {folder}/include -L{folder}/lib "
        f"-Xoffload-linker -L{folder}/lib --end-no-unused-arguments"
    )
