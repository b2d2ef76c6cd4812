"""What each text field holds; see kb.holders. Importing a module here registers its fields."""
