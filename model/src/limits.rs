//! Sizes past which a model is refused. `docs/limits.md` lists them for users.

/// The most parameters and helpers.
pub const PARAMETERS: usize = 50_000;
pub const VALUES_PER_PARAMETER: usize = 10_000;
/// The most values of all parameters together.
pub const VALUES: usize = 200_000;
/// The most levels of brackets and operators in one statement. It keeps recursion within a small
/// stack.
pub const NESTING: usize = 200;
/// The most tests, numbers and operators in all statements, with aliases and structures written
/// out.
pub const EXPRESSION_NODES: usize = 4_000_000;
/// The most digits in a number that is written in a model.
pub const TYPED_DIGITS: u32 = 36;
/// The most digits in the numerator, and in the denominator, of a result of arithmetic.
pub const RESULT_DIGITS: u32 = 1_000;
