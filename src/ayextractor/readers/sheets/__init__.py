"""Spreadsheets: XLSX, XLS, ODS, CSV and TSV."""
