"""Grades as spreadsheets and pages. Whatever a student wrote stays text in both."""
