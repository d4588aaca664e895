"""glTF."""
