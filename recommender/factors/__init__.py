"""Matrix factorization: one trainer, and the penalties through which trust and distrust shape it."""
