"""The blend: small neural networks over what the crowd, a member's own ratings and their network say.

The `Crowd` is fitted once for everyone. A member is then described by their ratings and their `Company` alone,
so the library and a live site share one way to score them, however much they have changed since.
"""
