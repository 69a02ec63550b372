"""Tool profiles: keeping, applying and previewing them."""
