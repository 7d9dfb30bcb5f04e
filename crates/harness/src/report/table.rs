//! Columns that line up in a terminal, whatever the script or the colour of their cells.

use anstream::adapter::strip_str;
use unicode_width::UnicodeWidthStr;

#[derive(Clone, Copy)]
pub(super) enum Align {
    Left,
    Right,
}

const GAP: &str = "   ";

/// A row with fewer cells than there are columns ends in a remark, which sets no width.
pub(super) fn table(columns: &[Align], rows: &[Vec<String>]) -> String {
    let width = |cell: &str| strip_str(cell).map(str::width).sum::<usize>();
    let aligned = |row: &[String]| match row.len() {
        cells if cells < columns.len() => cells - 1,
        cells => cells,
    };
    let mut widths = vec![0; columns.len()];
    for row in rows {
        for (most, cell) in widths.iter_mut().zip(&row[..aligned(row)]) {
            *most = width(cell).max(*most);
        }
    }

    let mut text = String::new();
    for row in rows {
        let mut line = String::new();
        for (i, cell) in row.iter().enumerate() {
            let padding = " ".repeat(widths[i].saturating_sub(width(cell)));
            line += &match columns[i] {
                Align::Right if i < aligned(row) => format!("{padding}{cell}{GAP}"),
                _ => format!("{cell}{padding}{GAP}"),
            };
        }
        text += line.trim_end();
        text.push('\n');
    }
    text
}
