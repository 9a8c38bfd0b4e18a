//! The numbers by which clauses and literals are traced back to the model.

use tcsat_model::index_type;

index_type! {
    /// A position in [`Model::constraints`](tcsat_model::Model::constraints). A rule's constraint
    /// has the rule's own position.
    ConstraintId(u32)
}

index_type! {
    /// A position among the statements that were encoded beside the model.
    StatementId(u32)
}
