//! Cutting text into tokens that ignore case, width and traditional forms.

use std::ops::Range;
use std::sync::atomic::{AtomicU16, Ordering};

use unicode_normalization::UnicodeNormalization;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// One Chinese character.
    Han,
    Word,
    Number,
    Punctuation,
}

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Token {
    pub kind: TokenKind,
    /// Lower case, half width and simplified.
    pub text: String,
    /// Its bytes in the original text.
    pub span: Range<usize>,
}

pub fn is_han(c: char) -> bool {
    matches!(c, '\u{3400}'..='\u{9FFF}' | '\u{F900}'..='\u{FAFF}' | '\u{20000}'..='\u{323AF}' | '〇')
}

pub fn simplified(c: char) -> char {
    // Of the usual characters, from U+4E00 on. The converter makes a string for each.
    static KNOWN: [AtomicU16; 0x5200] = [const { AtomicU16::new(0) }; 0x5200];
    let Some(known) = KNOWN.get((c as usize).wrapping_sub(0x4E00)) else { return converted(c) };
    char::from_u32(known.load(Ordering::Relaxed).into()).filter(|known| *known != '\0').unwrap_or_else(|| {
        let simple = converted(c);
        known.store(u16::try_from(simple).unwrap_or(0), Ordering::Relaxed);
        simple
    })
}

fn converted(c: char) -> char {
    match c {
        // The converter decides these two by their neighbours; a phrase and a question must agree.
        '迴' => '回',
        '著' => '着',
        _ => fast2s::convert(c.encode_utf8(&mut [0; 4])).chars().next().unwrap_or(c),
    }
}

/// Spaces, hyphens and quotation marks only separate tokens: `k-means` and `k means` are the same phrase.
fn kind_of(c: char) -> Option<TokenKind> {
    match c {
        _ if is_han(c) => Some(TokenKind::Han),
        _ if c.is_numeric() => Some(TokenKind::Number),
        _ if c.is_alphabetic() || c == '_' => Some(TokenKind::Word),
        '\n' => Some(TokenKind::Punctuation),
        '-' | '‐' | '–' | '\'' | '’' | '‘' | '"' | '“' | '”' | '`' | '\u{200B}' | '\u{FEFF}' => None,
        _ if c.is_whitespace() => None,
        _ => Some(TokenKind::Punctuation),
    }
}

pub fn tokens(text: &str) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity((text.len() / 3 + 1).min(32));
    for (start, written) in text.char_indices() {
        let end = start + written.len_utf8();
        let mut add = |c: char| {
            let Some(kind) = kind_of(c) else { return };
            match tokens.last_mut() {
                Some(last) if last.span.end >= start && is_alphanumeric(last.kind) && is_alphanumeric(kind) => {
                    last.text.push(c);
                    last.span.end = end;
                    if last.kind != kind {
                        last.kind = TokenKind::Word;
                    }
                }
                _ => {
                    let c = if kind == TokenKind::Han { simplified(c) } else { c };
                    tokens.push(Token { kind, text: c.into(), span: start..end });
                }
            }
        };
        match written {
            // These have no other width, and normalising is slow.
            '\0'..='\x7F' | '\u{4E00}'..='\u{9FFF}' => add(written.to_ascii_lowercase()),
            _ => std::iter::once(written).nfkc().flat_map(char::to_lowercase).for_each(add),
        }
    }
    tokens
}

fn is_alphanumeric(kind: TokenKind) -> bool {
    matches!(kind, TokenKind::Word | TokenKind::Number)
}

/// One spelling for all the ways to write `text`, for comparing whole names.
pub fn fold(text: &str) -> String {
    tokens(text).iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ")
}
