//! The rows of a CSV file. Python takes longer to print a table than we take to measure it.

use crate::cpu::threads::{self, nth_range};

const ROWS_PER_TASK: usize = 256;
/// Printing a number costs about as much as a simple pass over this many pixels.
const WORK_PER_CELL: usize = 64;

pub enum Column<'a> {
    Floats(&'a [f64]),
    Integers(&'a [i64]),
    /// Each cell is an index into the texts, which are quoted already.
    Texts(&'a [i64], &'a [Vec<u8>]),
}

impl Column<'_> {
    fn print(&self, row: usize, text: &mut Vec<u8>) {
        match *self {
            Self::Floats(cells) if cells[row].is_nan() => text.extend(b"nan"),
            Self::Floats(cells) => text.extend(ryu::Buffer::new().format(cells[row]).as_bytes()),
            Self::Integers(cells) => text.extend(itoa::Buffer::new().format(cells[row]).as_bytes()),
            Self::Texts(cells, texts) => text.extend(&texts[cells[row] as usize]),
        }
    }
}

/// A float has the fewest digits that give it back exactly.
pub fn rows(columns: &[Column], count: usize) -> Vec<u8> {
    let threads = threads::count_for(WORK_PER_CELL * count * columns.len());
    let parts = threads::map(threads, count.div_ceil(ROWS_PER_TASK), |task| {
        let mut text = Vec::new();
        for row in nth_range(task, ROWS_PER_TASK, count) {
            for (index, column) in columns.iter().enumerate() {
                if index > 0 {
                    text.push(b',');
                }
                column.print(row, &mut text);
            }
            text.extend(b"\r\n");
        }
        text
    });
    parts.concat()
}
