"""Data set files in and out. Every format is read into records and written from them."""
