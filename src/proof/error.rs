//! Why a file proves nothing, and where.

use std::fmt;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("this is no certificate; give an unchanged file from `benares verify --certificate`")]
    NotCertificate,
    #[error("the certificate has format {0}, and this checker reads format 1; update Benares")]
    Version(u32),
    /// The checksum does not match, so nothing is known about the argument that was written.
    #[error("the file is damaged or cut short, as its checksum is wrong; copy or write it again")]
    Damaged,
    /// The file is as it was written, and its argument fails.
    #[error("{0} ({1})")]
    Refused(Reason, Location),
    #[error("the check needs more memory")]
    Memory,
    #[error("the check was stopped")]
    Stopped,
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
pub enum Reason {
    #[error("the file breaks the format: {0}")]
    Malformed(&'static str),
    #[error("a position has too many active discs for this checker")]
    TooLarge,
    #[error("the level does not come after the one before it")]
    OutOfOrder,
    #[error("positions are due at layer {layer}, need {need}, and the file has no level there")]
    MissingLevel { layer: i32, need: i32 },
    #[error("the level leaves out {0} of the positions that are due")]
    MissingPositions(u64),
    #[error("the entry is not due: no step leads to it here, or it is known already")]
    NotDue,
    #[error("the level lists this position twice")]
    Duplicate,
    #[error("the claim of the stage is false: a finish is worth more than the bar")]
    BarBeaten,
    #[error("a look-up (rule 5) names a position that is not among the facts")]
    UnknownLookUp,
    #[error("a deletion (rule 6) leaves a position that no earlier stage has a lemma for")]
    UnknownDeletion,
    #[error("a deletion (rule 6) leaves a position whose lemma is too high")]
    FalseDeletion,
    #[error("a mark (rule 7) names a position that no earlier stage has a lemma for")]
    UnknownMark,
    #[error("a mark (rule 7) names a position whose lemma is too high")]
    FalseMark,
    #[error("the entry is cut, and its inferences do not justify that")]
    UnjustifiedCut,
    #[error("the file has no unmarked stage, so it proves no bound")]
    NoBound,
}

/// How far a check has come.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Location {
    /// The offset of the record or entry being checked.
    pub byte: u64,
    /// The entries that have passed, in all stages.
    pub entries: u64,
    pub price: Option<u8>,
    /// Pegs and mark.
    pub stage: Option<(u8, u8)>,
    /// Layer and need.
    pub level: Option<(i32, i32)>,
}

impl fmt::Display for Location {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "byte {}", self.byte)?;
        if let Some(price) = self.price {
            write!(f, ", price {price}")?;
        }
        match self.stage {
            Some((pegs, 0)) => write!(f, ", {pegs} pegs")?,
            Some((pegs, mark)) => write!(f, ", {pegs} pegs, mark {mark}")?,
            None => {}
        }
        self.level.map_or(Ok(()), |(layer, need)| write!(f, ", layer {layer}, need {need}"))
    }
}

/// The location is filled in by [`check`](super::check), which knows it.
impl From<Reason> for Error {
    fn from(reason: Reason) -> Error {
        Error::Refused(reason, Location::default())
    }
}
