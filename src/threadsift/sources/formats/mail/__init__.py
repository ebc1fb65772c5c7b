"""Mailing lists: mbox files, pipermail archives and single mails."""
