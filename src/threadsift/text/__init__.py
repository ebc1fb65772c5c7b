"""Markup to prose, and prose to sentences with their offsets."""

from threadsift.text.segments import Segment, split_post, split_title

__all__ = ["Segment", "split_post", "split_title"]
