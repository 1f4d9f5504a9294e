"""Pictures of a voxel grid."""
