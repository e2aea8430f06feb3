"""The computer underneath: the database, files, the keyring, the session bus, child processes and the sandbox."""
