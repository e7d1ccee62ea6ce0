//! Move lists whose header puts the columns in another order, or has more of them.

use super::syntax::{Role, Value, Written, role, value};

pub(super) struct Columns {
    /// `None` for blanks.
    separator: Option<char>,
    roles: Vec<Option<Role>>,
}

impl Columns {
    /// `None` if the line is no header.
    pub(super) fn of_header(line: &str) -> Option<Columns> {
        let separator = ['\t', ';', '|', ','].into_iter().find(|&sign| line.contains(sign));
        let mut columns = Columns { separator, roles: Vec::new() };
        let cells = columns.cells(line);
        let numbers = |cell: &str| words(cell).any(|w| matches!(value(w), Some(Value::Number(_))));
        if cells.iter().any(|cell| value(cell).is_some() && separator.is_none() || numbers(cell)) {
            return None;
        }
        columns.roles = cells.iter().map(|cell| words(cell).find_map(role)).collect();
        let only_names = cells.len() >= 2 && !columns.roles.contains(&None);
        (only_names || columns.are_complete()).then_some(columns)
    }

    /// Whether the header names one column for the source and one for the target.
    pub(super) fn are_complete(&self) -> bool {
        self.count(Role::From) == 1 && self.count(Role::To) == 1 && self.count(Role::Disc) <= 1
    }

    pub(super) fn name_discs(&self) -> bool {
        self.count(Role::Disc) == 1
    }

    /// Whether the rows read the same without this header.
    pub(super) fn are_usual(&self) -> bool {
        let usual = [Role::Disc, Role::From, Role::To].map(Some);
        self.roles == usual || self.roles == usual[1..]
    }

    /// `None` if the row does not have these columns.
    pub(super) fn read(&self, line: &str) -> Option<Written> {
        let cells = self.cells(line);
        if self.separator.is_none() && cells.len() != self.roles.len() {
            return None;
        }
        let cell = |wanted| {
            let at = self.roles.iter().position(|&role| role == Some(wanted))?;
            value(cells.get(at)?)
        };
        let disc = if self.name_discs() { Some(cell(Role::Disc)?) } else { None };
        Some(Written { disc, from: cell(Role::From)?, to: cell(Role::To)? })
    }

    /// Whether this may be a sentence such as "From the left to the right", and no header.
    pub(super) fn may_be_prose(&self) -> bool {
        self.separator.is_none() && self.roles.contains(&None)
    }

    fn count(&self, wanted: Role) -> usize {
        self.roles.iter().filter(|&&role| role == Some(wanted)).count()
    }

    fn cells<'a>(&self, line: &'a str) -> Vec<&'a str> {
        let Some(separator) = self.separator else {
            return line.split_whitespace().filter(|c| c.contains(char::is_alphanumeric)).collect();
        };
        let mut quoted = false;
        let ends_cell = |c| {
            quoted ^= c == '"';
            c == separator && !quoted
        };
        let padding = |c: char| c.is_whitespace() || c == '"' || c == '\'';
        line.split(ends_cell).map(|cell| cell.trim_matches(padding)).collect()
    }
}

fn words(cell: &str) -> impl Iterator<Item = &str> {
    cell.split(|c: char| !c.is_alphanumeric())
}
