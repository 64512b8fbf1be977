"""Everything that touches the disk: the `.npz` format, safe outputs and temporary files."""
