"""All that leans on private parts of Streamlit, its web server or the allocator."""
