"""Benchmarks and measurements. Each starts its own installation on loopback."""
