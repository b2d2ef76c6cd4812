"""What the model gateway keeps."""
