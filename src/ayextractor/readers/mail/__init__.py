"""EML and Outlook messages: their headers, their text and their attachments."""
