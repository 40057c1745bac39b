//! The log engine as a learner of the laboratory.

use std::cell::RefCell;
use std::collections::HashMap;

use tellset::{Miner, Model};
use tellset_lab::catalogue::Entry;
use tellset_lab::{Adapter, Experiment, Result, Universe};

pub const ENTRY: Entry = Entry {
    name: "engine",
    summary: "the log engine behind `tellset learn`; a word is a record",
    size: None,
    build: |_| experiment(),
};

/// Records that can be merged in more than one way, so that their order could matter.
const RECORDS: [&str; 7] = [
    "10:00:01 INFO job backup started on alpha",
    "10:00:02 INFO job backup started on node7",
    "10:00:03 WARN job 17 started on alpha",
    "10:00:04 INFO user ana copied /a/1 to /a/1",
    "10:00:05 INFO user bo copied [2, 3] to /b",
    "job backup started on alpha after 3 tries",
    r#"{"level":"info","msg":"job 4 started","took":1.5}"#,
];

fn experiment() -> Result<Experiment> {
    // Models may differ in more than their templates' text, and then need different names.
    let seen = RefCell::new(HashMap::<String, Vec<Model>>::new());
    let name = move |model: &Model| {
        let templates: Vec<_> = model.by_specificity().map(|found| found.named()).collect();
        let text = templates.join(" | ");
        let mut seen = seen.borrow_mut();
        let alike = seen.entry(text.clone()).or_default();
        let variant = alike
            .iter()
            .position(|other| other == model)
            .unwrap_or_else(|| {
                alike.push(model.clone());
                alike.len() - 1
            });
        text + &"'".repeat(variant)
    };
    // It gets no key: to say that equal sets leave equal states would assume what is to be checked.
    let learner = Adapter::new(name, |model: &Model, record| model.covers(record))
        .replaying(|| Ok(Miner::default()))?;
    let mut experiment = Experiment::new(learner, Universe::new(RECORDS));
    experiment.audit.length = 4;
    experiment.note = Some(
        "The engine promises to be consistent and set-driven. A prime marks a model that differs \
         from another in its header or types alone.",
    );
    Ok(experiment)
}
