"""The compiled float64 solver, which computes only the states where Δ differs from p − q."""
