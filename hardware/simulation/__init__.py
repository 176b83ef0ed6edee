"""Software models of the cores, their exact laws, and the cores themselves under Verilator."""
