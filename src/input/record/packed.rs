//! How a record is stored: packed into bytes, so that it is about as large as the input's text.
//!
//! Each entry is a tag byte, and for a value a few variable-length integers. Most values have the
//! same site, role and range as the one before them, so these are not written again. An entry is
//! found by decoding from the start of its block, so scan with [`Record::entries`] and keep
//! [`Record::get`] for single look-ups.

use std::collections::BTreeSet;
use std::ops::Range;

use foldhash::HashMap;

use super::{Cell, Entry, ListKind, Role, Site, varint};

/// A look-up decodes half a block on average, and each block costs about 10 bytes.
const ENTRIES_PER_BLOCK: usize = 64;

/// Most formats have so few names that they need no hash table.
const TEMPLATES_SEARCHED_IN_TURN: usize = 12;
/// Reserved for each block, so that a short record is allocated only once.
const BYTES_RESERVED: usize = 256;

const ITEM: u8 = 0;
const CLOSE: u8 = 1;
const OPEN_COUNTED: u8 = 2;
const OPEN_FREE: u8 = 3;
const OPEN_EDGES: u8 = 4;
const OPEN_GROUP: u8 = 5;
/// Followed by the index of a template, the value, and how far each bound is from the template's.
const LIKE_TEMPLATE_BUT_FOR_BOUNDS: u8 = 6;
/// Followed by the index of a template and the value.
const LIKE_TEMPLATE: u8 = 7;
/// Like the previous value of the block. Followed by the value.
const LIKE_PREVIOUS: u8 = 8;
/// This tag and the next ones are like the previous value of the block, and stand for 0, 1, 2...
const SMALL_LIKE_PREVIOUS: u8 = 9;
/// This tag and those above it are two entries: an item, and then a small value as above. So a
/// letter of a string takes one byte.
const ITEM_THEN_SMALL: u8 = 128;
/// How many values are small.
const SMALL_VALUES: u8 = ITEM_THEN_SMALL - SMALL_LIKE_PREVIOUS;

/// The entries of one input, in the order in which its format asked for them.
#[derive(Default)]
pub(crate) struct Record {
    bytes: Vec<u8>,
    /// Where in `bytes` each block starts.
    block_offsets: Vec<usize>,
    len: usize,
    value_count: usize,
    /// The first cell of each site and role.
    templates: Vec<Cell>,
    later_template_indices: HashMap<(Site, Role), usize>,
    /// A cell that is like the last one of the block that is being written, but for its value.
    previous: Option<Cell>,
    /// The number of entries there were after the latest `Item` was pushed.
    len_after_item: usize,
    /// How many bytes the input has as text, once that is known.
    pub(in crate::input) text_len: usize,
}

impl Record {
    /// An empty record that can grow as large as `other` without moving.
    pub fn with_room_of(other: &Record) -> Self {
        Self {
            bytes: Vec::with_capacity(other.bytes.len() + 2 * BYTES_RESERVED),
            block_offsets: Vec::with_capacity(other.block_offsets.len()),
            ..Self::default()
        }
    }

    pub fn push_value(&mut self, cell: Cell) {
        self.begin_entry();
        self.value_count += 1;
        if let Some(previous) = &self.previous
            && previous.site == cell.site
            && previous.role == cell.role
            && previous.lo == cell.lo
            && previous.hi == cell.hi
        {
            self.write_like_previous(cell.value);
        } else {
            self.previous = Some(cell);
            self.write_like_template(cell);
        }
    }

    pub fn open(&mut self, kind: ListKind) {
        self.begin_entry();
        self.bytes.push(match kind {
            ListKind::Counted => OPEN_COUNTED,
            ListKind::Free => OPEN_FREE,
            ListKind::Edges => OPEN_EDGES,
            ListKind::Group => OPEN_GROUP,
        });
    }

    #[inline]
    pub fn item(&mut self) {
        self.begin_entry();
        self.bytes.push(ITEM);
        self.len_after_item = self.len;
    }

    pub fn close(&mut self) {
        self.begin_entry();
        self.bytes.push(CLOSE);
    }

    #[inline]
    fn begin_entry(&mut self) {
        if self.len.is_multiple_of(ENTRIES_PER_BLOCK) {
            self.begin_block();
        }
        self.len += 1;
    }

    fn begin_block(&mut self) {
        self.bytes.reserve(BYTES_RESERVED);
        self.block_offsets.push(self.bytes.len());
        self.previous = None;
    }

    #[inline]
    fn write_like_previous(&mut self, value: i128) {
        let follows_item = self.len_after_item + 1 == self.len;
        match u8::try_from(value).ok().filter(|&small| small < SMALL_VALUES) {
            Some(small) if follows_item => {
                self.bytes.pop();
                self.bytes.push(ITEM_THEN_SMALL + small);
            }
            Some(small) => self.bytes.push(SMALL_LIKE_PREVIOUS + small),
            None => {
                self.bytes.push(LIKE_PREVIOUS);
                varint::write_signed(&mut self.bytes, value);
            }
        }
    }

    fn write_like_template(&mut self, cell: Cell) {
        let index = self.template_index(cell);
        let template = self.templates[index];
        let has_same_bounds = cell.lo == template.lo && cell.hi == template.hi;
        self.bytes.push(if has_same_bounds { LIKE_TEMPLATE } else { LIKE_TEMPLATE_BUT_FOR_BOUNDS });
        varint::write(&mut self.bytes, index as u128);
        varint::write_signed(&mut self.bytes, cell.value);
        if !has_same_bounds {
            varint::write_signed(&mut self.bytes, cell.lo.wrapping_sub(template.lo));
            varint::write_signed(&mut self.bytes, cell.hi.wrapping_sub(template.hi));
        }
    }

    /// Finds the template for `cell`, or makes `cell` one.
    fn template_index(&mut self, cell: Cell) -> usize {
        for (index, template) in self.templates.iter().enumerate() {
            if index == TEMPLATES_SEARCHED_IN_TURN {
                break;
            }
            if template.site == cell.site && template.role == cell.role {
                return index;
            }
        }
        let mut index = self.templates.len();
        if index >= TEMPLATES_SEARCHED_IN_TURN {
            index = *self.later_template_indices.entry((cell.site, cell.role)).or_insert(index);
        }
        if index == self.templates.len() {
            self.templates.push(cell);
        }
        index
    }

    pub fn truncate(&mut self, len: usize) {
        if len >= self.len {
            return;
        }
        let removed = self.entries(len..self.len);
        let kept_bytes = self.bytes.len() - removed.unread.len();
        let splits_tag = removed.is_within_tag;
        self.value_count -= removed.cells().count();
        self.bytes.truncate(kept_bytes);
        if splits_tag {
            self.bytes.push(ITEM);
        }
        self.len_after_item = 0;
        self.block_offsets.truncate(len.div_ceil(ENTRIES_PER_BLOCK));
        self.len = len;
        self.previous = None;
    }

    /// Frees the room that was kept for more entries.
    pub fn shrink_to_fit(&mut self) {
        self.bytes.shrink_to_fit();
        self.block_offsets.shrink_to_fit();
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.len
    }

    /// The number of entries that are values.
    pub fn value_count(&self) -> usize {
        self.value_count
    }

    /// Whether a value with such a role was ever pushed. It does not scan the record.
    pub fn has_role(&self, is_wanted: impl Fn(Role) -> bool) -> bool {
        self.templates.iter().any(|template| is_wanted(template.role))
    }

    pub fn get(&self, at: usize) -> Option<Entry> {
        self.entries(at..at + 1).next().map(|(_, entry)| entry)
    }

    pub fn cell(&self, at: usize) -> Option<Cell> {
        self.get(at)?.cell()
    }

    /// The entries in `span`, which may reach past the end.
    pub fn entries(&self, span: Range<usize>) -> Entries<'_> {
        let placeholder = Cell { value: 0, lo: 0, hi: 0, site: 0, role: Role::Number };
        let mut entries = Entries {
            record: self,
            position: 0,
            end: 0,
            unread: &self.bytes,
            is_within_tag: false,
            cell: placeholder,
        };
        entries.move_to(span);
        entries
    }

    pub fn entries_from(&self, start: usize) -> Entries<'_> {
        self.entries(start..self.len)
    }

    /// Every value, with its position.
    pub fn cells(&self) -> impl Iterator<Item = (usize, Cell)> + Clone {
        self.entries_from(0).cells()
    }

    /// The sites that have a wanted value.
    pub fn sites(&self, is_wanted: impl Fn(&Cell) -> bool) -> BTreeSet<Site> {
        let mut sites = BTreeSet::new();
        // `collect` would first list the site of every value.
        sites.extend(self.cells().filter(|(_, cell)| is_wanted(cell)).map(|(_, cell)| cell.site));
        sites
    }
}

/// Decodes a span of a record, and yields each entry with its position.
#[derive(Clone)]
pub(crate) struct Entries<'r> {
    record: &'r Record,
    position: usize,
    end: usize,
    unread: &'r [u8],
    /// Whether the first unread tag is two entries, of which the item was decoded.
    is_within_tag: bool,
    /// The value that was decoded last.
    cell: Cell,
}

impl<'r> Entries<'r> {
    /// Goes on with another span. That is cheapest if it starts a little further on.
    pub fn move_to(&mut self, span: Range<usize>) {
        self.end = span.end.min(self.record.len);
        if span.start >= self.end {
            self.end = self.position;
            return;
        }
        let block = span.start / ENTRIES_PER_BLOCK;
        let block_start = block * ENTRIES_PER_BLOCK;
        if !(block_start..=span.start).contains(&self.position) {
            self.position = block_start;
            self.is_within_tag = false;
            self.unread = &self.record.bytes[self.record.block_offsets[block]..];
        }
        while self.position < span.start {
            self.decode();
        }
    }

    #[inline(always)]
    pub fn is_exhausted(&self) -> bool {
        self.position >= self.end
    }

    /// Only the values.
    pub fn cells(self) -> impl Iterator<Item = (usize, Cell)> + Clone + use<'r> {
        self.filter_map(|(at, entry)| Some((at, entry.cell()?)))
    }

    #[inline(always)]
    fn decode(&mut self) -> Entry {
        let tag = self.unread[0];
        self.position += 1;
        if tag >= ITEM_THEN_SMALL {
            self.is_within_tag = !self.is_within_tag;
            if self.is_within_tag {
                return Entry::Item;
            }
        }
        self.unread = &self.unread[1..];
        match tag {
            ITEM => return Entry::Item,
            CLOSE => return Entry::Close,
            OPEN_COUNTED => return Entry::Open(ListKind::Counted),
            OPEN_FREE => return Entry::Open(ListKind::Free),
            OPEN_EDGES => return Entry::Open(ListKind::Edges),
            OPEN_GROUP => return Entry::Open(ListKind::Group),
            LIKE_TEMPLATE | LIKE_TEMPLATE_BUT_FOR_BOUNDS => self.decode_like_template(tag),
            LIKE_PREVIOUS => self.cell.value = varint::read_signed(&mut self.unread),
            ITEM_THEN_SMALL.. => self.cell.value = (tag - ITEM_THEN_SMALL).into(),
            SMALL_LIKE_PREVIOUS.. => self.cell.value = (tag - SMALL_LIKE_PREVIOUS).into(),
        }
        Entry::Value(self.cell)
    }

    fn decode_like_template(&mut self, tag: u8) {
        self.cell = self.record.templates[varint::read(&mut self.unread) as usize];
        self.cell.value = varint::read_signed(&mut self.unread);
        if tag == LIKE_TEMPLATE_BUT_FOR_BOUNDS {
            self.cell.lo = self.cell.lo.wrapping_add(varint::read_signed(&mut self.unread));
            self.cell.hi = self.cell.hi.wrapping_add(varint::read_signed(&mut self.unread));
        }
    }
}

impl Iterator for Entries<'_> {
    type Item = (usize, Entry);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        if self.is_exhausted() {
            return None;
        }
        let at = self.position;
        Some((at, self.decode()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::input::sampler_v1::Rng;

    fn push(record: &mut Record, entry: Entry) {
        match entry {
            Entry::Value(cell) => record.push_value(cell),
            Entry::Open(kind) => record.open(kind),
            Entry::Item => record.item(),
            Entry::Close => record.close(),
        }
    }

    fn random_entry(rng: &mut Rng) -> Entry {
        let numbers = [0, 1, -1, 63, 64, 118, 119, 256, u64::MAX.into(), i128::MIN, i128::MAX];
        let usual = Cell { value: rng.choose(&numbers), lo: 0, hi: 9, site: 1, role: Role::Number };
        let kinds = [ListKind::Counted, ListKind::Free, ListKind::Edges, ListKind::Group];
        match rng.below(10) {
            0 | 6 | 7 => Entry::Item,
            1 => Entry::Close,
            2 => Entry::Open(rng.choose(&kinds)),
            3 => Entry::Value(Cell { lo: rng.choose(&numbers), hi: rng.choose(&numbers), ..usual }),
            4 => Entry::Value(Cell { site: rng.below(300) as Site, ..usual }),
            5 => Entry::Value(Cell { role: Role::Available(rng.below(3) as u8), ..usual }),
            _ => Entry::Value(usual),
        }
    }

    #[test]
    fn a_record_behaves_like_a_vector_of_entries() {
        let mut rng = Rng::new(1, 0, 0);
        let mut record = Record::default();
        let mut model = Vec::new();
        for _ in 0..5000 {
            if rng.one_in(50) {
                let len = model.len().saturating_sub(rng.index(70));
                record.truncate(len);
                model.truncate(len);
            }
            let entry = random_entry(&mut rng);
            push(&mut record, entry);
            model.push(entry);
        }
        assert_eq!(record.len(), model.len());
        assert_eq!(record.value_count(), model.iter().filter_map(|entry| entry.cell()).count());

        let mut entries = record.entries(0..0);
        for _ in 0..2000 {
            let start = rng.index(model.len() + 10);
            let length = rng.index(40);
            entries.move_to(start..start + length);
            let expected = model.iter().copied().enumerate().skip(start).take(length);
            assert!(entries.by_ref().eq(expected), "{length} entries from {start}");
            assert_eq!(record.get(start), model.get(start).copied());
        }
    }
}
