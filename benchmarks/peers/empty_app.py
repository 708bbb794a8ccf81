"""The least that a Streamlit app can do when a slider moves."""

import streamlit as st

st.title("Empty")
st.text(st.sidebar.slider("Learning rate α", 0, 19))
