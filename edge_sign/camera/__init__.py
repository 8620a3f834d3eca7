"""Where pixels come from: pictures, videos, cameras and streams."""
