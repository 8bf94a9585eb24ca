"""Two-factor sign-in and OpenID Connect, on allauth."""
