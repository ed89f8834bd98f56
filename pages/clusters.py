"""The groups among an item's reviewers."""

import streamlit as st

import abcft_core as ab
from abcft_core.charts.clusters import MOST_POINTS, cluster_scatter
from abcft_core.tools import headlines
from abcft_core.tools.clusters import member_reviews
from pages.shared import page, pickers, text
from pages.shared.cache import remember_large
from pages.shared.charts import chart
from pages.shared.tables import table

data = page.start("Which groups of reviewers exist?", "Clusters: ClSent and ClEmp")
kind = pickers.view({"sentiment": "By what they felt", "emphasis": "By what they spoke of"})
left, right = st.columns([5, 1])
with left:
    item = pickers.item(data)
k = right.selectbox("Clusters (k)", ["auto", *range(2, 11)])
cluster = ab.sentiment_clusters if kind == "sentiment" else ab.emphasis_clusters
clusters = remember_large(cluster, data, item, k)
text.answer(headlines.clusters(data, item, clusters))


def show_members(number: int) -> None:
    st.session_state["cluster"] = number


chart(cluster_scatter(clusters), "clusters", show_members)
st.caption(
    "A mark stands for all the users with one pattern of opinions, and its area is their number. "
    + f"The {MOST_POINTS} most common patterns are drawn. " * (len(clusters.points) > MOST_POINTS)
    + "Click one to list its cluster's members."
)
text.heading("Profiles")
table(data, clusters.profiles, "cluster_profiles", on_click=show_members)

text.heading("Members")
labels = clusters.profiles["label"]
number = st.selectbox(
    "Cluster", labels.index, format_func=lambda n: f"{n}: {labels[n]}", key="cluster"
)
members = member_reviews(data, item, clusters, number)
table(data, members, "cluster_members", hide=["item"], ratings=True)
text.method(
    r"""
k-means on each reviewer's sentiments $s$ (ClSent), or on $|s|$, where praise and complaint count
alike (ClEmp, Eq. 11). The profiles give each cluster's mean. *auto* takes the k after which more
clusters add little. The plot shows the two directions in which reviewers differ most (principal
components), so clusters that overlap here may be apart in another direction.
"""
)
