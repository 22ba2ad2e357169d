"""Replaces PyInstaller's own hook, which collects every module of torch. torch_usage.py chooses them."""

from PyInstaller.utils.hooks import collect_dynamic_libs

# torch reads some of its own source as it loads.
module_collection_mode = "pyz+py"
binaries = collect_dynamic_libs("torch", search_patterns=["*.dll", "*.so", "*.so.*", "torch_shm_manager"])
# On Linux, torch looks for its libraries beside the link, not beside the file.
bindepend_symlink_suppression = ["**/torch/lib/*.so*"]
