use crate::{Miner, Model};

fn sample() -> Model {
    let mut miner = Miner::default();
    miner.add(include_bytes!("../../../../examples/app.log"));
    miner.finish().unwrap()
}

#[test]
fn bytes_hold_the_whole_model() {
    let model = sample();
    let copy = Model::from_bytes(&model.to_bytes().unwrap()).unwrap();
    assert_eq!(copy, model);
    assert_eq!(copy.templates(), model.templates());
    assert_eq!(copy.summary.entries(), model.summary.entries());
    assert_eq!(copy.assignments, model.assignments);
}
