"""The pages of the window. `window.PAGES` lists them."""
