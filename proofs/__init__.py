"""Machine proofs of the floating-point bounds. docs/internals/error-budget/proofs.md says what they cover."""
