"""Trains each model on the CPU and on the device, with torch and numpy alone. Run: python -m benchmarks.gpu"""
