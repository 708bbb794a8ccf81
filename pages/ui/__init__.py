"""What the pages share: state, controls, views, charts and lessons."""
