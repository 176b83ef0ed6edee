"""The FPGA cores. Their Python is in `simulation`."""
