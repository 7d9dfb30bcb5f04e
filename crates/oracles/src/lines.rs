//! Reads an input a line at a time, for validators. CRLF and trailing spaces are legal.

use std::ops::RangeInclusive;

pub struct Lines<'a> {
    rest: std::str::Lines<'a>,
    number: usize,
}

impl<'a> Lines<'a> {
    pub(crate) fn new(input: &'a str) -> Self {
        Self {
            rest: input.lines(),
            number: 0,
        }
    }

    /// Fails with the current line's number, unless `holds`.
    pub fn require(&self, holds: bool, expected: &str) -> Result<(), String> {
        if holds {
            return Ok(());
        }
        Err(format!("line {}: expected {expected}", self.number))
    }

    /// The next line, without its trailing spaces.
    pub fn line(&mut self) -> Result<&'a str, String> {
        self.number += 1;
        let line = self.rest.next();
        self.require(line.is_some(), "more input")?;
        Ok(line.unwrap_or_default().trim_ascii_end())
    }

    /// The next line, as one number for each range.
    pub fn numbers<const N: usize>(
        &mut self,
        ranges: [RangeInclusive<usize>; N],
    ) -> Result<[usize; N], String> {
        let mut tokens = self.line()?.split(' ');
        let mut numbers = [0; N];
        for (number, range) in numbers.iter_mut().zip(ranges) {
            let value = tokens.next().and_then(|token| token.parse().ok());
            let value = value.filter(|value| range.contains(value));
            self.require(value.is_some(), &format!("a number in {range:?}"))?;
            *number = value.unwrap_or_default();
        }
        self.require(tokens.next().is_none(), "the end of the line")?;
        Ok(numbers)
    }

    pub(crate) fn end(mut self) -> Result<(), String> {
        while let Ok(line) = self.line() {
            self.require(line.is_empty(), "the end of the input")?;
        }
        Ok(())
    }
}
