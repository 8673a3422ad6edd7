"""Fetching Discord channels and forum threads while they are being written."""
