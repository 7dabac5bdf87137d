"""A front end makes one Python library run its kernels on Warpglass. It is installed when that library is imported."""
