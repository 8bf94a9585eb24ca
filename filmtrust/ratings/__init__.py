"""What members record about films."""
