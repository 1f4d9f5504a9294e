"""Minecraft structures: blueprint, voxel grid, files and pictures."""
