"""A space as a folder of Markdown. `manifest` and `page_files` are pure, for the reader too."""
