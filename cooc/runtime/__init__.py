"""How a job uses the machine: its memory `budget`, its threads, mapped files and kernels."""
