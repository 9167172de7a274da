//! Markdown as the letters that a reader sees, in one case, width and script.

use std::ops::Range;

use lockgate_core::phrases::{is_han, simplified};

#[derive(Clone, Copy, Default)]
pub struct Letter {
    pub c: char,
    pub written: char,
    is_joining: bool,
    pub start: usize,
    pub end: usize,
}

pub struct Letters(pub Vec<Letter>);

fn folded(c: char) -> char {
    match c {
        '\u{FF01}'..='\u{FF5E}' => char::from_u32(c as u32 - 0xFEE0).unwrap_or(c).to_ascii_lowercase(),
        '−' | '‑' => '-',
        '’' => '\'',
        '￥' => '¥',
        _ if c.is_whitespace() => ' ',
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        _ if is_han(c) => simplified(c),
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

pub fn fold(text: &str) -> String {
    text.trim().chars().map(folded).collect()
}

/// Whether it joins its neighbours into one word, as Chinese characters do not.
pub fn is_joining(c: char) -> bool {
    !is_han(c) && (c.is_alphanumeric() || c == '_')
}

impl Letters {
    pub fn of(text: &str, range: Range<usize>) -> Letters {
        let mut letters = Vec::with_capacity(range.len().min(4096));
        let mut at = range.start;
        let is_wide = |letter: &Letter| is_han(letter.c);
        while let Some(first) = text[at..range.end].chars().next() {
            let rest = &text[at..range.end];
            let entity = [("&lt;", '<'), ("&gt;", '>'), ("&amp;", '&'), ("<br>", '。')]
                .into_iter()
                .find(|(code, _)| matches!(first, '&' | '<') && rest.starts_with(code));
            let (length, written) = match (first, entity) {
                (_, Some((code, c))) => (code.len(), Some(c)),
                ('\\', _) if let Some(c) = rest[1..].chars().next().filter(char::is_ascii_punctuation) => {
                    (2, Some(c).filter(|c| *c != '*'))
                }
                (']', _)
                    if rest.starts_with("](")
                        && let Some(end) = rest.find(')') =>
                {
                    (end + 1, None)
                }
                // Chinese has no space where a line was broken.
                ('\n', _) if !rest[1..].starts_with(|c: char| c.is_ascii()) || letters.last().is_some_and(is_wide) => {
                    (1, None)
                }
                ('*' | '`' | '\u{200B}' | '\u{AD}' | '\u{FEFF}', _) => (first.len_utf8(), None),
                _ => (first.len_utf8(), Some(first)),
            };
            if let Some(written) = written {
                let c = folded(written);
                letters.push(Letter { c, written, is_joining: is_joining(c), start: at, end: at + length });
            }
            at += length;
        }
        Letters(letters)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    /// Past either end it is `\0`.
    pub fn at(&self, at: usize) -> char {
        self.0.get(at).map_or('\0', |letter| letter.c)
    }

    pub fn before(&self, at: usize) -> char {
        self.at(at.wrapping_sub(1))
    }

    pub fn text(&self, range: Range<usize>) -> String {
        let letters = self.0.get(range).unwrap_or_default();
        let mut text = String::with_capacity(letters.iter().map(|letter| letter.c.len_utf8()).sum());
        text.extend(letters.iter().map(|letter| letter.c));
        text
    }

    pub fn bytes(&self, range: &Range<usize>) -> Range<usize> {
        self.0[range.start].start..self.0[range.end - 1].end
    }

    pub fn skip(&self, at: usize, is_skipped: impl Fn(char) -> bool) -> usize {
        (at..self.len()).find(|&at| !is_skipped(self.at(at))).unwrap_or(self.len().max(at))
    }

    pub fn after_spaces(&self, at: usize) -> usize {
        self.skip(at, |c| c == ' ')
    }

    /// Whether a word may end here.
    pub fn is_edge(&self, at: usize) -> bool {
        let is_joining = |at: usize| self.0.get(at).is_some_and(|letter| letter.is_joining);
        !(is_joining(at.wrapping_sub(1)) && is_joining(at))
    }

    /// Where `word` ends, if it starts at `at`.
    pub fn word(&self, at: usize, word: &str) -> Option<usize> {
        word.chars()
            .try_fold(at, |at, c| (self.at(at) == c).then_some(at + 1))
            .filter(|&end| end > at && self.is_edge(end))
    }

    /// Where the longest entry of `list` ends that comes next.
    pub fn followed_by<'a>(&self, at: usize, list: impl IntoIterator<Item = &'a str>) -> Option<usize> {
        let at = self.after_spaces(at);
        let first = self.at(at).encode_utf8(&mut [0; 4]).as_bytes()[0];
        let alike = list.into_iter().filter(|word| word.as_bytes().first() == Some(&first));
        alike.filter_map(|word| self.word(at, word)).max()
    }

    /// Where the longest entry of `list` starts that comes just before.
    pub fn preceded_by<'a>(&self, at: usize, list: impl IntoIterator<Item = &'a str>) -> Option<usize> {
        let end = (0..at).rfind(|&at| self.at(at) != ' ')? + 1;
        let start = |word: &str| word.chars().rev().try_fold(end, |at, c| (self.before(at) == c).then(|| at - 1));
        let last = self.before(end).encode_utf8(&mut [0; 4]).as_bytes().last().copied();
        let alike = list.into_iter().filter(|word| word.as_bytes().last().copied() == last);
        alike.filter_map(start).filter(|&start| self.is_edge(start)).min()
    }
}
