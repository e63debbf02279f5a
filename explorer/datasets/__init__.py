"""Sets of arrays: how they pair up, the public catalogue, and the simulator."""
