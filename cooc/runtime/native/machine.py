"""The processor and system for which kernels are compiled."""

from typing import Any

import llvmlite.binding as llvm


def processor() -> tuple[str, str]:
    """Its model, and its features such as AVX2."""
    try:
        features = llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # On Apple's processors, LLVM goes by the model alone.
        features = ""
    return llvm.get_host_cpu_name(), features


def target_machine() -> Any:
    """With `jit`, llvmlite writes ELF on Windows too, because LLVM cannot load COFF."""
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(*processor(), opt=3, jit=True)
