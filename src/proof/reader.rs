//! Format 1, as `docs/certificate.md` lays it out. No size in the file is trusted with memory.

use std::io::Read;

use super::Error;
use super::Reason::Malformed;
use super::position::{Discs, MAX_ACTIVE, Position};
use super::rules::Inference;

const MAGIC: &[u8; 16] = b"benares proof 1\n";
const DIGEST: usize = 32;

pub enum Record {
    Part { price: u8 },
    Stage { pegs: u8, mark: u8, bar: i16 },
    Level { layer: u8, need: i16, count: u64 },
    End,
}

/// Hands out and hashes all of a file but its last 32 bytes, which should be that hash.
pub struct Reader<R> {
    input: R,
    buffer: Vec<u8>,
    used: usize,
    hasher: blake3::Hasher,
}

fn require(holds: bool, fault: &'static str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Malformed(fault).into()) }
}

impl<R: Read> Reader<R> {
    pub fn open(input: R) -> Result<Self, Error> {
        let mut reader = Reader { input, buffer: vec![], used: 0, hasher: blake3::Hasher::new() };
        reader.refill()?;
        if reader.buffer.starts_with(MAGIC) {
            reader.used = MAGIC.len();
            return Ok(reader);
        }
        let version = || {
            let line = reader.buffer.strip_prefix(b"benares proof ")?.split(|&b| b == b'\n').next();
            str::from_utf8(line?).ok()?.parse().ok().filter(|&version| version != 1)
        };
        Err(version().map_or(Error::NotCertificate, Error::Version))
    }

    pub fn offset(&self) -> u64 {
        self.hasher.count() + self.used as u64
    }

    pub fn record(&mut self) -> Result<Record, Error> {
        match self.bytes()? {
            [b'P'] => {
                let [price] = self.bytes()?;
                require((1..=64).contains(&price), "a price is not from 1 to 64")?;
                Ok(Record::Part { price })
            }
            [b'S'] => {
                let [pegs, mark] = self.bytes()?;
                require((2..=16).contains(&pegs), "a stage does not have 2 to 16 pegs")?;
                require(mark <= 3, "a mark is above 3")?;
                Ok(Record::Stage { pegs, mark, bar: i16::from_le_bytes(self.bytes()?) })
            }
            [b'L'] => {
                let [layer] = self.bytes()?;
                let need = i16::from_le_bytes(self.bytes()?);
                Ok(Record::Level { layer, need, count: u64::from_le_bytes(self.bytes()?) })
            }
            [b'E'] => {
                require(!self.skip()?, "bytes follow the end")?;
                Ok(Record::End)
            }
            _ => Err(Malformed("a record has an unknown tag").into()),
        }
    }

    pub fn position(&mut self) -> Result<Position, Error> {
        let [first, second] = self.bytes()?;
        let (others, closed) = (usize::from(first >> 4), usize::from(first & 15));
        let (mark, active) = (second >> 5, usize::from(second & 31));
        require(closed < others, "a position has no open peg besides the source")?;
        require(active <= MAX_ACTIVE, "a position has more than 30 active discs")?;
        require(mark <= 3, "a mark is above 3")?;
        require(mark == 0 || active > 0, "a mark has no disc")?;
        let mut position = Position { mark, ..Position::empty(others + 1) };
        for peg in &mut position.pegs[1..=closed] {
            peg.room = self.bytes::<1>()?[0].into();
            require((1..=active).contains(&peg.room), "a room is out of range")?;
        }
        let mut pair = 0;
        for disc in 0..active {
            if disc % 2 == 0 {
                [pair] = self.bytes()?;
            }
            let peg = usize::from(pair & 15);
            require(peg <= others, "a disc is on a peg that does not exist")?;
            require(disc < position.pegs[peg].room, "a disc does not fit on its peg")?;
            position = position.with_disc_on(peg);
            pair >>= 4;
        }
        require(pair == 0, "the spare bits of a position are not 0")?;
        Ok(position)
    }

    /// Reads the inferences of a position with `active` discs, and tells whether it is cut.
    pub fn verdict(&mut self, active: usize, list: &mut Vec<Inference>) -> Result<bool, Error> {
        let [verdict] = self.bytes()?;
        let all: Discs = (1 << active) - 1;
        list.clear();
        for _ in 0..verdict & 127 {
            let [kind] = self.bytes()?;
            if kind >= 128 {
                let disc = usize::from(kind - 128);
                require(disc < active, "a look-up names a disc that is not active")?;
                list.push(Inference::LookUp(disc));
                continue;
            }
            require(kind <= 7, "an inference is of an unknown kind")?;
            let discs = Discs::from_le_bytes(self.bytes()?);
            require(discs & !all == 0, "an inference deletes a disc that is not active")?;
            let (reopen, mark) = (kind >= 4, kind % 4);
            require(mark == 0 || discs != all, "a mark has no disc")?;
            list.push(Inference::Lemma { reopen, discs, mark });
        }
        Ok(verdict >= 128)
    }

    /// Passes over some of the bytes before the digest, and tells whether there were any.
    pub fn skip(&mut self) -> Result<bool, Error> {
        self.refill()?;
        self.used = self.buffer.len().saturating_sub(DIGEST);
        Ok(self.used > 0)
    }

    /// The digest, if it matches. Call it when there is no more to skip.
    pub fn digest(&self) -> Option<blake3::Hash> {
        Some(self.hasher.finalize()).filter(|hash| hash.as_bytes()[..] == self.buffer)
    }

    fn bytes<const N: usize>(&mut self) -> Result<[u8; N], Error> {
        if self.buffer.len() < self.used + N + DIGEST {
            self.refill()?;
            require(self.buffer.len() >= N + DIGEST, "it stops before its end record")?;
        }
        self.used += N;
        Ok(std::array::from_fn(|at| self.buffer[self.used - N + at]))
    }

    fn refill(&mut self) -> Result<(), Error> {
        self.hasher.update(self.buffer.drain(..self.used).as_slice());
        self.used = 0;
        self.input.by_ref().take(1 << 16).read_to_end(&mut self.buffer)?;
        Ok(())
    }
}
