"""Settings: its sections, the control for each setting, and the cards for accounts, phrases and backups."""
