"""From marked-up text to `content`. Nothing here opens a file or an address."""
