//! Closed forms and move lists: making, checking and drawing them.
