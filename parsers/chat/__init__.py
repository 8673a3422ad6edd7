"""The words of chat, wherever they were said: commands, spoken calls and roll wordings."""
