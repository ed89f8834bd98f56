"""The sentiment tensor and the ways to get one."""
