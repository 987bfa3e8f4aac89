"""From `content` to HTML, Typst and Word. Each writer escapes every string that it is given."""
