//! Why an experiment gave no result.

use crate::puzzle::PuzzleError;
use crate::store::Halt;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request or a user's file is wrong. The text names the cause and the remedy.
    #[error("{0}")]
    Input(String),
    /// A result failed its own check, so it is not reported.
    #[error("check failed: {0}")]
    Check(String),
    #[error("unsettled: {0}")]
    Halt(#[from] Halt),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl From<PuzzleError> for Error {
    fn from(error: PuzzleError) -> Self {
        Error::Input(error.to_string())
    }
}
