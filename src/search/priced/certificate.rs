//! Writes the certificate of docs/certificate.md. Its reader, in `proof`, shares no code with it.

use std::io::{self, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use super::case::{Case, Inference};
use super::level::Place;
use super::position::discs_of;
use super::stage::Claim;
use crate::store::Halt;

const HEADER: &[u8] = b"benares proof 1\n";

/// A certificate being written. Nothing appears at its path until [`finish`](Self::finish).
pub struct Certificate {
    path: PathBuf,
    file: BufWriter<NamedTempFile>,
    hasher: blake3::Hasher,
    /// The hash of all that is proved so far. A search that fails or halts is cut off there.
    proved: blake3::Hasher,
}

impl Certificate {
    pub fn create(path: &Path) -> Result<Certificate, Halt> {
        let mut builder = tempfile::Builder::new();
        // A certificate is for others to read, which a temporary file by default is not.
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
        let file = match path.is_dir() {
            true => Err(io::ErrorKind::IsADirectory.into()),
            false => builder.prefix(".benares-").tempfile_in(folder(path)),
        };
        let file = BufWriter::new(file.map_err(|error| failure(path, error))?);
        let (hasher, proved) = Default::default();
        let mut certificate = Certificate { path: path.to_owned(), file, hasher, proved };
        certificate.write(HEADER)?;
        certificate.accept();
        Ok(certificate)
    }

    /// Finds a free name beside the path, if a file is there already. Returns the path to be used.
    pub fn spare_existing(&mut self) -> &Path {
        while self.path.exists() {
            self.path.as_mut_os_string().push(".partial");
        }
        &self.path
    }

    /// Puts the file in place and returns its BLAKE3 digest, or `None` if it would prove nothing.
    pub fn finish(mut self) -> Result<Option<String>, Halt> {
        self.rewind()?;
        if self.hasher.count() == HEADER.len() as u64 {
            return Ok(None);
        }
        self.write(b"E")?;
        let digest = self.hasher.finalize();
        self.write(digest.as_bytes())?;
        let persist = || {
            let file = self.file.into_inner()?;
            file.as_file().sync_all()?;
            file.persist(&self.path)?;
            #[cfg(unix)]
            std::fs::File::open(folder(&self.path))?.sync_all()?;
            Ok(())
        };
        persist().map_err(|error| failure(&self.path, error))?;
        Ok(Some(digest.to_hex().to_string()))
    }

    /// Starts a part, in place of any that was not accepted.
    pub(super) fn price(&mut self, price: u32) -> Result<(), Halt> {
        self.rewind()?;
        self.write(&[b'P', price as u8])
    }

    pub(super) fn stage(&mut self, Claim { pegs, mark, bar }: Claim) -> Result<(), Halt> {
        self.write(&[b'S', pegs as u8, mark as u8])?;
        self.write(&(bar as i16).to_le_bytes())
    }

    pub(super) fn level<'a>(
        &mut self,
        place: Place,
        count: u64,
        mut entries: impl Iterator<Item = &'a [u8]>,
    ) -> Result<(), Halt> {
        self.write(&[b'L', place.layer as u8])?;
        self.write(&(place.need as i16).to_le_bytes())?;
        self.write(&count.to_le_bytes())?;
        entries.try_for_each(|bytes| self.write(bytes))
    }

    /// Every stage of the current part is proved.
    pub(super) fn accept(&mut self) {
        self.proved = self.hasher.clone();
    }

    fn rewind(&mut self) -> Result<(), Halt> {
        self.hasher = self.proved.clone();
        let end = self.file.seek(SeekFrom::Start(self.hasher.count()));
        let cut = end.and_then(|end| self.file.get_ref().as_file().set_len(end));
        cut.map_err(|error| failure(&self.path, error))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Halt> {
        self.hasher.update(bytes);
        self.file.write_all(bytes).map_err(|error| failure(&self.path, error))
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn failure(path: &Path, error: io::Error) -> Halt {
    let path = path.display();
    Halt::Io(format!("cannot write the certificate {path}: {}; give another path", error.kind()))
}

/// The position comes from a key, so its closed pegs are first, and those with no room first of all.
pub(super) fn encode_entry<const N: usize>(
    case: &Case<N>,
    inferences: impl ExactSizeIterator<Item = Inference>,
    out: &mut Vec<u8>,
) {
    let position = &case.position;
    let rooms = (1..N).filter_map(|peg| position.closed(peg)).map(|room| room.count_ones() as u8);
    let dead = rooms.clone().filter(|&room| room == 0).count();
    let closed = rooms.clone().count() - dead;
    out.extend([
        ((N - dead - 1) << 4 | closed) as u8,
        (position.mark << 5 | position.active) as u8,
    ]);
    out.extend(rooms.skip(dead));
    let mut pegs = 0u128;
    for peg in dead + 1..N {
        discs_of(position.stack(peg)).for_each(|disc| pegs |= ((peg - dead) as u128) << (4 * disc));
    }
    out.extend(&pegs.to_le_bytes()[..position.active.div_ceil(2) as usize]);
    let count = u8::try_from(inferences.len()).ok().filter(|&count| count < 128);
    out.push(u8::from(case.cut) << 7 | count.expect("a disc has four inferences at most"));
    for inference in inferences {
        match inference {
            Inference::LookUp { disc } => out.push(0x80 | disc as u8),
            Inference::Deletion { discs, mark, reopened } => {
                out.push(u8::from(reopened) << 2 | mark as u8);
                out.extend(discs.to_le_bytes());
            }
        }
    }
}
