//! The bytes of results, where writing them would otherwise take longer than computing them.

pub mod csv;
pub mod labels;
