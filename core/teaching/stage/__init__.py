"""What the live stage shows, as plain lists and text. The browser only draws them."""
