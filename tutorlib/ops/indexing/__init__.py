"""Read and write parts of a tensor: by slices, positions, coordinates or masks."""
