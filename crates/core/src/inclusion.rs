//! Deciding inclusion with a learner.

use std::borrow::Borrow;

use crate::Learner;

/// Algorithm Inc (Theorem 2): whether `concept` is included in the concept that `other_contains`
/// tests. It feeds `members` of `concept` to a new `learner` until that guesses `concept`, and
/// answers whether the other concept holds them all. `None` means that the members ran out first.
///
/// The answer is right if the learner is consistent and iterative, has one name per concept, and
/// any two concepts have a common superset in its class. Wholist qualifies; Lange–Wiehagen does not.
pub fn inc<L: Learner<Hypothesis: PartialEq>>(
    mut learner: L,
    concept: &L::Hypothesis,
    members: impl IntoIterator<Item: Borrow<L::Example>>,
    mut other_contains: impl FnMut(&L::Example) -> bool,
) -> Result<Option<bool>, L::Error> {
    for member in members {
        if !other_contains(member.borrow()) {
            return Ok(Some(false));
        }
        learner.learn(member.borrow())?;
        if learner.guess().as_ref() == Some(concept) {
            return Ok(Some(true));
        }
    }
    Ok(None)
}
