//! A walk through an XML stream, one element at a time, whose faults carry their line.

use std::fmt::Display;
use std::io::Read;

use quick_xml::escape::resolve_xml_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Error, Reader, XmlVersion};

use super::text::Text;

/// Projectors nest whole grids, at 4 levels each.
const DEPTH_MAX: usize = 256;
/// The longest name or number that is read.
const VALUE_BYTES_MAX: usize = 4096;

/// Where a file is damaged, and how.
pub struct Fault {
    pub line: usize,
    pub key: String,
    pub cause: String,
}

/// The start of an element.
pub struct Tag {
    start: BytesStart<'static>,
    pub line: usize,
}

impl Tag {
    pub fn name(&self) -> &str {
        self.start.local_name().into_inner()
    }

    pub fn fault(&self, cause: impl Display) -> Fault {
        Fault {
            line: self.line,
            key: brief(self.name()),
            cause: cause.to_string(),
        }
    }

    /// The attribute that is called `name`, in any case and with any prefix.
    pub fn attribute(&self, name: &str) -> Result<Option<String>, Fault> {
        // Checking for a repeated attribute would take quadratic time.
        for attribute in self.start.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| self.fault(brief(error)))?;
            let key = attribute.key.local_name().into_inner();
            if key.eq_ignore_ascii_case(name) {
                let value = attribute.normalized_value(XmlVersion::Implicit1_0);
                return self
                    .value(&value.map_err(|error| self.fault(brief(error)))?)
                    .map(Some);
            }
        }
        Ok(None)
    }

    fn value(&self, text: &str) -> Result<String, Fault> {
        match text.trim() {
            value if value.len() <= VALUE_BYTES_MAX => Ok(value.to_owned()),
            _ => Err(self.fault(format_args!("is over the limit of {VALUE_BYTES_MAX} bytes"))),
        }
    }
}

/// Words from the file, short enough for a message and with nothing that a terminal would obey.
pub fn brief(words: impl Display) -> String {
    let letters = words.to_string();
    let plain = |letter: char| if letter.is_control() { ' ' } else { letter };
    letters.chars().take(160).map(plain).collect()
}

pub struct Xml<R> {
    reader: Reader<Text<R>>,
    buffer: Vec<u8>,
    /// The line on which each open element starts.
    open: Vec<usize>,
}

impl<R: Read> Xml<R> {
    pub fn new(text: Text<R>) -> Self {
        let mut reader = Reader::from_reader(text);
        reader.config_mut().expand_empty_elements = true;
        reader.config_mut().allow_dangling_amp = true;
        Self {
            reader,
            buffer: Vec::new(),
            open: Vec::new(),
        }
    }

    /// Calls `visit` for each element directly in the one that is open, and closes that one.
    /// Whatever `visit` leaves unread is passed over.
    pub fn children(
        &mut self,
        mut visit: impl FnMut(&mut Self, &Tag) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let depth = self.open.len();
        while let Some(tag) = self.next(None)? {
            visit(self, &tag)?;
            while self.open.len() > depth {
                self.next(None)?;
            }
        }
        Ok(())
    }

    /// The text in `tag`, which has just been opened.
    pub fn text(&mut self, tag: &Tag) -> Result<String, Fault> {
        let mut text = String::new();
        match self.next(Some(&mut text))? {
            Some(inner) => Err(inner.fault(format_args!(
                "is in `{}`, which holds only text",
                tag.name()
            ))),
            None => tag.value(&text),
        }
    }

    /// Reads up to the next start of an element, or else the next end of one or of the file.
    fn next(&mut self, mut text: Option<&mut String>) -> Result<Option<Tag>, Fault> {
        loop {
            self.buffer.clear();
            let line = self.reader.get_ref().line();
            let fault = |line: usize, cause: String| Fault {
                line,
                key: String::new(),
                cause,
            };
            let event = self.reader.read_event_into(&mut self.buffer);
            let event = event.map_err(|error| match (error, self.open.last()) {
                (Error::Io(error), _) => fault(self.reader.get_ref().line(), error.to_string()),
                (Error::IllFormed(error), Some(opened)) => fault(
                    line,
                    format!("{}, in the element from line {opened}", brief(error)),
                ),
                (Error::Syntax(error), _) => {
                    fault(line, format!("{}; is the file cut off?", brief(error)))
                }
                (error, _) => fault(line, brief(error)),
            })?;
            match (event, &mut text) {
                (Event::Start(_), _) if self.open.len() == DEPTH_MAX => {
                    let cause = format!("is nested over the limit of {DEPTH_MAX} deep");
                    return Err(fault(line, cause));
                }
                (Event::Start(start), _) => {
                    self.open.push(line);
                    let start = start.into_owned();
                    return Ok(Some(Tag { start, line }));
                }
                (Event::End(_), _) => {
                    self.open.pop();
                    return Ok(None);
                }
                (Event::Eof, _) if self.open.is_empty() => return Ok(None),
                (Event::Eof, _) => {
                    return Err(fault(
                        line,
                        "the file ends too soon; is it cut off?".to_owned(),
                    ));
                }
                (Event::Text(part), Some(text)) => text.push_str(&part.xml10_content()),
                (Event::CData(part), Some(text)) => text.push_str(&part.xml10_content()),
                (Event::GeneralRef(entity), Some(text)) => {
                    let name = entity.xml10_content();
                    match (entity.resolve_char_ref(), resolve_xml_entity(&name)) {
                        (Ok(Some(letter)), _) => text.push(letter),
                        (_, Some(letters)) => text.push_str(letters),
                        _ => {
                            return Err(fault(line, format!("unknown entity `&{};`", brief(name))));
                        }
                    }
                }
                _ => {}
            }
        }
    }
}
