//! Makes a model of a watcher's state, within the memory that the running watcher leaves.

use super::{Watched, Watcher};
use crate::summary::Summary;
use crate::{Model, ModelFile, Result, Shard};

/// A copy of a watcher's state, taken quickly, so that another thread can save it.
pub(super) struct Checkpoint {
    shard: Shard,
    budget: usize,
    is_settled: bool,
}

impl Checkpoint {
    /// That of a large summary is saved without templates: drawing them takes as much memory again
    /// as the watcher has. Whoever opens it draws them.
    pub fn write(self, file: &ModelFile) -> Result<()> {
        let is_large = self.shard.summary.bytes() > self.budget / 8;
        match self.into_shard() {
            shard if is_large => file.write_shard(&shard),
            shard => file.write(&shard.finish()?),
        }
    }

    fn into_shard(mut self) -> Shard {
        let shard = &mut self.shard;
        if !self.is_settled {
            shard.summary.settle(self.budget);
        }
        if let Some(watched) = &mut shard.watched {
            watched.forget_beyond(&shard.summary);
        }
        self.shard
    }
}

impl Watcher {
    /// The model that [`learn`](crate::learn()) would find in all records so far. It also holds
    /// what [`resume`](Self::resume) needs. A watcher that began with a redacted model has none.
    pub fn model(&self) -> Result<Model> {
        let copy = self.checkpoint_of(self.mind.summary.clone(), false)?;
        copy.into_shard().finish()
    }

    /// The [`model`](Self::model) at the end of the stream.
    pub fn finish(mut self) -> Result<Model> {
        let summary = std::mem::take(&mut self.mind.summary);
        let last = self.checkpoint_of(summary, false)?;
        drop(self);
        last.into_shard().finish()
    }

    pub(super) fn checkpoint(&mut self) -> Result<Checkpoint> {
        // Settling takes several times a summary's size, which there is no room for twice.
        let is_large = self.mind.summary.bytes() > self.shares.summary / 3;
        if is_large {
            self.settle();
        }
        self.checkpoint_of(self.mind.summary.clone(), is_large)
    }

    /// Saves the [`model`](Self::model), or a checkpoint if there is no room to draw templates.
    pub(super) fn save(&mut self, file: &ModelFile) -> Result<()> {
        self.settle();
        let mind = &self.mind;
        let last = self.checkpoint_of(mind.summary.clone(), true)?;
        if mind.summary.bytes() + mind.published.bytes() > self.shares.summary / 2 * 3 {
            last.write(file)
        } else {
            file.write(&last.into_shard().finish()?)
        }
    }

    fn checkpoint_of(&self, summary: Summary, is_settled: bool) -> Result<Checkpoint> {
        if self.is_redacted {
            return Err(crate::store::redacted("the model"));
        }
        let mind = &self.mind;
        Ok(Checkpoint {
            shard: Shard {
                readers: self.readers,
                watched: Some(Watched::new(&mind.published, &self.bookmarks, mind.lines)),
                ..Shard::new(self.rules().clone(), summary, mind.lines)
            },
            budget: self.shares.summary,
            is_settled,
        })
    }
}
