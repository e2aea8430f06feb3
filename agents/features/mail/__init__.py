"""Mail: IMAP, SMTP, and the cache that answers searches."""
