"""When a member watched what."""
