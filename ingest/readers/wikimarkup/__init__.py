"""What the readers of wiki markups share. Each renders HTML, which a `Draft` makes Markdown."""
