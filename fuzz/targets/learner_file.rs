//! A learner file: what is accepted can be audited, and what is written can be read.
#![no_main]

use tellset_lab::Experiment;

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Ok(mut experiment) = Experiment::from_toml(text) else {
        return;
    };
    experiment.audit.budget = 200;
    drop(experiment.report());
    if let Ok(written) = experiment.to_toml()
        && let Err(fault) = Experiment::from_toml(&written)
    {
        panic!("{fault}\n{written}");
    }
});
