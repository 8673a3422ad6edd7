"""Following live logs."""
