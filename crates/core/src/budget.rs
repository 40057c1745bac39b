//! A limit on the work of searches that are exponential at worst.

/// How many elementary steps a search may still take.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Budget {
    limit: u64,
    spent: u64,
}

/// A search ran out of steps, so its answer is unknown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[error("the search used up its budget of {limit} steps")]
pub struct Exhausted {
    /// The number of steps that were allowed.
    pub limit: u64,
}

impl Budget {
    /// The steps in [`Budget::default`]: about a second's work.
    pub const DEFAULT_STEPS: u64 = 200_000_000;

    /// A budget of `steps` steps. A step is about one comparison of symbols.
    pub const fn new(steps: u64) -> Self {
        Self {
            limit: steps,
            spent: 0,
        }
    }

    /// Takes `steps` steps out of the budget.
    #[inline]
    pub fn spend(&mut self, steps: usize) -> Result<(), Exhausted> {
        self.spent = self.spent.saturating_add(steps as u64);
        if self.spent > self.limit {
            return Err(self.exhausted());
        }
        Ok(())
    }

    /// The steps taken so far.
    pub fn spent(&self) -> u64 {
        self.spent
    }

    pub(crate) fn exhausted(&self) -> Exhausted {
        Exhausted { limit: self.limit }
    }
}

impl Default for Budget {
    fn default() -> Self {
        Self::new(Self::DEFAULT_STEPS)
    }
}
