"""TrustWalker's random walk (Jamali and Ester 2009): where it stops, its exact outcome, and a sampler."""
