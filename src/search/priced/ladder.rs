//! All the stages of one price, from two pegs up. Each rests only on those before it.

use super::allowance::Allowance;
use super::certificate::Certificate;
use super::level::Place;
use super::patterns::Patterns;
use super::settings::{MAX_MARK, Rules, Settings};
use super::stage::{Claim, History, Stage, StageSearch};
use super::trace::{self, Opening};
use crate::puzzle::MAX_PEGS;
use crate::search::Context;
use crate::store::{BoundTable, Halt};
use crate::theory::frame_stewart_u64;

pub const MAX_PRICE: u32 = Allowance::MAX + 1;

/// A search for the most that an opening is worth: `price` for each disc, less its moves.
#[derive(Debug, Clone, Copy)]
pub struct PricedSearch {
    pub pegs: usize,
    pub price: u32,
    /// The value to prove. It is only a guess: each opening that beats it raises it.
    pub bar: i32,
    pub rules: Rules,
    /// Considers only openings of at most this many discs.
    pub max_discs: Option<u32>,
}

/// What a priced search did, also if it halted.
#[derive(Debug, Clone, Default)]
pub struct Record {
    /// The stages in order. After a halt, the last one is not proved.
    pub stages: Vec<Stage>,
    /// Openings that beat a bar, on these pegs or fewer.
    pub openings: Vec<Opening>,
}

impl PricedSearch {
    /// Aims at the Frame-Stewart value, with the rules that are fastest at this price.
    pub fn new(pegs: usize, price: u32) -> PricedSearch {
        // Below price 5 a mark of 2 restricts nothing, and a mark of 1 costs more than it cuts.
        let marks = price > 4 && pegs > 3;
        let rules = Rules { spent: true, wasted: true, look_up: true, closed: true, marks };
        PricedSearch { pegs, price, bar: expected_opening(pegs, price).1, rules, max_discs: None }
    }

    /// Returns the least bar, from `self.bar` up, that no opening beats.
    pub fn run(
        &self,
        context: &Context,
        certificate: Option<&mut Certificate>,
        record: &mut Record,
    ) -> Result<i32, Halt> {
        let whole = self.rules.spent && self.rules.wasted && self.max_discs.is_none();
        let cause = match self.pegs {
            _ if !(1..=MAX_PRICE).contains(&self.price) => format!("prices are 1 to {MAX_PRICE}"),
            _ if certificate.is_some() && !whole => {
                "a certificate needs the rules `spent` and `wasted`, and no cap on discs".to_owned()
            }
            2..=5 => return self.run_on::<5>(context, certificate, record),
            6..=8 => return self.run_on::<8>(context, certificate, record),
            9..=MAX_PEGS => return self.run_on::<MAX_PEGS>(context, certificate, record),
            _ => format!("a priced search takes 2 to {MAX_PEGS} pegs"),
        };
        Err(Halt::OutOfReach(cause))
    }

    fn run_on<const N: usize>(
        &self,
        context: &Context,
        mut certificate: Option<&mut Certificate>,
        record: &mut Record,
    ) -> Result<i32, Halt> {
        let mut claims = self.claims();
        loop {
            let stages = &mut record.stages;
            let beaten =
                self.climb::<N>(&claims, context, certificate.as_deref_mut(), None, stages)?;
            let Some((place, _)) = beaten else {
                if let Some(certificate) = certificate {
                    certificate.accept();
                }
                return Ok(claims[claims.len() - 1].bar);
            };
            let failed = stages.len() - 1;
            if claims[failed].mark == 0 {
                record.openings.push(self.trace::<N>(&claims[..=failed], place, context)?);
            }
            // The facts of a false claim are worthless, so all starts again.
            claims[failed].bar -= place.need;
        }
    }

    /// The opening that beat the last claim at `place`. That is rare, so only this second run
    /// keeps the way back.
    fn trace<const N: usize>(
        &self,
        claims: &[Claim],
        place: Place,
        context: &Context,
    ) -> Result<Opening, Halt> {
        let (pegs, mut history) = (claims[claims.len() - 1].pegs, History::new());
        let end = self.climb::<N>(claims, context, None, Some(&mut history), &mut Vec::new());
        let end = end.map_err(|halt| {
            Halt::OutOfReach(format!(
                "the search met a COUNTEREXAMPLE for {} discs on {pegs} pegs, and stopped before \
                 it had the moves: {halt}",
                place.layer + 1
            ))
        })?;
        let end = end.expect("a claim that was beaten is beaten again");
        Ok(trace::opening::<N>(&history, pegs, self.price, end))
    }

    fn claims(&self) -> Vec<Claim> {
        let bar = |pegs| expected_opening(pegs, self.price).1;
        let mut claims = Vec::new();
        for pegs in 2..=self.pegs {
            if pegs > 3 && self.rules.marks {
                // The best known with a parked disc: two towers, each built on one peg less.
                let parked = 2 * bar(pegs - 1) - bar(pegs - 2) - 1;
                claims.extend((1..=MAX_MARK).map(|mark| Claim { pegs, mark, bar: parked }));
            }
            let bar = if pegs == self.pegs { self.bar } else { bar(pegs) };
            claims.push(Claim { pegs, mark: 0, bar });
        }
        claims
    }

    /// Searches the claims in order, up to the first that is beaten.
    fn climb<const N: usize>(
        &self,
        claims: &[Claim],
        context: &Context,
        mut certificate: Option<&mut Certificate>,
        mut history: Option<&mut History>,
        stages: &mut Vec<Stage>,
    ) -> Result<Option<(Place, u128)>, Halt> {
        stages.clear();
        let (price, certify) = (self.price, certificate.is_some());
        certificate.as_mut().map_or(Ok(()), |certificate| certificate.price(price))?;
        let (lemmas, facts) = (&mut BoundTable::default(), &mut BoundTable::default());
        for (number, &claim) in claims.iter().enumerate() {
            lemmas.absorb(std::mem::take(facts), &context.budget)?;
            let last = (claim.pegs, claim.mark) == (self.pegs, 0);
            // The facts of a lemma must hold for any number of discs, so it has no cap.
            let (rules, max_discs) = match last {
                true => (self.rules, self.max_discs.unwrap_or(u32::MAX)),
                false => (Rules { spent: true, ..self.rules }, u32::MAX),
            };
            let (pegs, expected_layers) = (claim.pegs, expected_opening(claim.pegs, price).0 + 1);
            let settings =
                Settings { pegs, price, rules, max_discs, expected_layers, certify, last };
            let mut certificate = certificate.as_deref_mut();
            certificate.as_mut().map_or(Ok(()), |certificate| certificate.stage(claim))?;
            let history = history.as_deref_mut().filter(|_| number + 1 == claims.len());
            let stage = stages.push_mut(Stage { price, claim, layers: Vec::new() });
            let patterns = &match rules.marks && last {
                true => Patterns::new::<N>(lemmas, settings, context)?,
                false => Patterns::default(),
            };
            let beaten =
                StageSearch { facts, lemmas, patterns, settings, context, certificate, history }
                    .run::<N>(stage)?;
            if beaten.is_some() {
                return Ok(beaten);
            }
        }
        Ok(None)
    }
}

fn expected_opening(pegs: usize, price: u32) -> (u32, i32) {
    best_opening(&|discs| frame_stewart_u64(pegs as u32, discs), price)
}

/// By predicted solution lengths: the fewest discs of a most valuable opening, and its value.
pub fn best_opening(predicted: &dyn Fn(u32) -> u64, price: u32) -> (u32, i32) {
    let value = |discs: u32| {
        let length = (predicted(discs + 1) / 2).min(1 << 30) as i64;
        (i64::from(price) * i64::from(discs) - length).min(1 << 30) as i32
    };
    let discs = (0..1 << 20).find(|&discs| value(discs + 1) <= value(discs)).unwrap_or(1 << 20);
    (discs, value(discs))
}
