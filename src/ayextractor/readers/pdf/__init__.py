"""From the positioned words of a PDF or a scan to elements in reading order."""
