//! Closed forms and constructions. Nothing here searches.
