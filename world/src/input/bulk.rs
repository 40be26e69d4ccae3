//! Weighs TOML text before it is parsed. Its tree takes up to 350 times the memory of the text, so a
//! limit on bytes is not enough.

use toml_parser::lexer::TokenKind;

/// The most that a file may hold. A table takes up to 2 kB to parse, and a token 60 bytes.
#[derive(Clone, Copy)]
pub(crate) struct Bulk {
    pub tables: usize,
    /// Words, numbers, marks, gaps and line ends.
    pub tokens: usize,
}

impl Bulk {
    /// For any file but a blueprint.
    pub const USUAL: Self = Self {
        tables: 150_000,
        tokens: 4_000_000,
    };

    /// Says at which byte `text` passes a limit, and which.
    pub fn admit(self, text: &str) -> Result<(), (usize, String)> {
        let (mut tables, mut depth, mut dots): (usize, usize, usize) = (0, 0, 0);
        let (mut is_line_new, mut is_header) = (true, false);
        for (before, token) in toml_parser::Source::new(text).lex().enumerate() {
            match token.kind() {
                TokenKind::LeftSquareBracket => {
                    is_header |= is_line_new && depth == 0;
                    depth += 1;
                }
                TokenKind::LeftCurlyBracket => (tables, depth) = (tables + 1, depth + 1),
                TokenKind::RightSquareBracket | TokenKind::RightCurlyBracket => {
                    depth = depth.saturating_sub(1);
                    tables += usize::from(std::mem::take(&mut is_header)) * (1 + dots);
                }
                // Each dot in a key opens a table, and one in a number does not.
                TokenKind::Dot => dots += 1,
                TokenKind::Equals => tables += dots,
                _ => {}
            }
            match token.kind() {
                TokenKind::Equals | TokenKind::Comma => (is_line_new, dots) = (false, 0),
                TokenKind::Newline => (is_line_new, dots) = (true, 0),
                TokenKind::Whitespace => {}
                _ => is_line_new = false,
            }
            let passed = match token.kind() {
                _ if tables > self.tables => format!("{} tables", self.tables),
                TokenKind::Eof => continue,
                _ if before >= self.tokens => format!("{} words, marks and gaps", self.tokens),
                _ => continue,
            };
            return Err((
                token.span().start(),
                format!("passes the limit of {passed}"),
            ));
        }
        Ok(())
    }
}
