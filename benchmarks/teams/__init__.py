"""The parts of the stress benchmark in which several branches or machines change one store."""
