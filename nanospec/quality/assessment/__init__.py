"""How good a benchmark a task is, and which of its labels deserve a second look."""
