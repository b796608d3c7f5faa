"""The database: its tables, migrations, quota and pruning."""
