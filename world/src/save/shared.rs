//! For `#[serde(with)]` on an `Arc` that many things hold, such as a hull. It is written once, and is
//! shared again after a load.

use std::any::Any;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

#[derive(Default)]
struct Table {
    leave_out: bool,
    /// The number of each address that has been written. The `Arc` keeps the address its own.
    written: BTreeMap<usize, (u32, Arc<dyn Any>)>,
    read: BTreeMap<u32, Arc<dyn Any + Send + Sync>>,
}

thread_local! {
    /// Serde passes no context, so the value that is being coded keeps its table here.
    static TABLE: RefCell<Option<Table>> = const { RefCell::new(None) };
}

/// Codes one whole value.
pub(super) fn once_each<T>(code: impl FnOnce() -> T) -> T {
    within(Table::default(), code)
}

/// Writes one whole value without what it shares.
pub(super) fn left_out<T>(code: impl FnOnce() -> T) -> T {
    let table = Table {
        leave_out: true,
        ..Table::default()
    };
    within(table, code)
}

fn within<T>(table: Table, code: impl FnOnce() -> T) -> T {
    let outer = TABLE.replace(Some(table));
    let result = code();
    TABLE.set(outer);
    result
}

pub(crate) fn serialize<T: Serialize + 'static, S: Serializer>(
    value: &Arc<T>,
    out: S,
) -> Result<S::Ok, S::Error> {
    let (number, is_new) = TABLE.with_borrow_mut(|table| match table {
        None => (0, true),
        Some(table) if table.leave_out => (0, false),
        Some(table) => {
            let next = table.written.len() as u32;
            let entry = table.written.entry(Arc::as_ptr(value).addr());
            let number = entry.or_insert_with(|| (next, value.clone())).0;
            (number, number == next)
        }
    });
    (number, is_new.then_some(&**value)).serialize(out)
}

pub(crate) fn deserialize<'de, T, D>(from: D) -> Result<Arc<T>, D::Error>
where
    T: Deserialize<'de> + Send + Sync + 'static,
    D: Deserializer<'de>,
{
    let (number, new): (u32, Option<T>) = Deserialize::deserialize(from)?;
    let found = TABLE.with_borrow_mut(|table| match (table, new.map(Arc::new)) {
        (None, new) => new,
        (Some(table), Some(new)) => {
            table.read.insert(number, new.clone());
            Some(new)
        }
        (Some(table), None) => Arc::clone(table.read.get(&number)?).downcast().ok(),
    });
    found.ok_or_else(|| Error::custom("something shared is missing"))
}
