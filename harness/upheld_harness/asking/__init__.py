"""Getting a model's replies to the plugin's prompts, before a run and apart from it.

replies    prompts and replies, and their files
gathering  replies from a file, an endpoint or a function
endpoint   an OpenAI-compatible endpoint
cache      the usable replies that an endpoint has given
"""

from .gathering import Asking, Judges, ask_function
from .replies import REPLIES, Failure, Prompt, Reply, prompt_id

__all__ = ["REPLIES", "Asking", "Failure", "Judges", "Prompt", "Reply", "ask_function", "prompt_id"]
