"""Machine proofs of the floating-point bounds. docs/error-budget/proofs.md says what they cover."""
