//! The certificate format and its checker.
