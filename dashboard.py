"""The dashboard's entry point: `streamlit run dashboard.py`."""

from pages.shared import navigation, text

with text.explained():
    navigation.register().run()
