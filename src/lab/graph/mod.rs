//! The whole state graph: layers, distances and diameters.
