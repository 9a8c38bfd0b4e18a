//! Making a complete suite better: first smaller and then, if the model has costs, cheaper.

pub mod cost;
pub mod shrink;
