"""The file formats that a voxel grid is saved in."""
