"""Telegram, by long polling. Only `api`, `sending` and `service` load aiogram, which takes seconds."""
