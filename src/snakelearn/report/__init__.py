"""The report: its building blocks, template and assembly."""
