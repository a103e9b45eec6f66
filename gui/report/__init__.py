"""Drawing and writing reports, with or without a window. See docs/reports.md."""
