"""Keep dependencies from reporting to their makers."""

import os
import sys


def disable_telemetry() -> None:
    """Turn off the telemetry of ONNX Runtime and Hugging Face Hub, in this process and those that it starts."""
    # Each reads its variable once, as it is imported. ONNX Runtime would write a device id at that moment.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

    # A program may have imported them before namedrop. What they would report of our use can still be stopped.
    if disable_events := getattr(sys.modules.get("onnxruntime"), "disable_telemetry_events", None):
        disable_events()
    if hub_settings := sys.modules.get("huggingface_hub.constants"):
        vars(hub_settings)["HF_HUB_DISABLE_TELEMETRY"] = True
