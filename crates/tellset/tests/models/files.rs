use std::fs;

use tellset::ModelFile;
use tempfile::tempdir;

use super::*;

#[test]
fn a_saved_model_comes_back_whole_and_leaves_nothing_beside_it() {
    let (folder, model) = (tempdir().unwrap(), learn(records(1, 500).concat()));
    let path = folder.path().join("model");
    learn("something else\n").save(&path).unwrap();
    model.save(&path).unwrap();
    let loaded = Model::load(&path).unwrap();
    assert!(loaded == model && loaded.lines() == model.lines());
    assert_eq!(loaded.templates(), model.templates());
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    assert!(Model::is_in(&Source::File(path)).unwrap());
    assert!(!Model::is_in(&Source::from_bytes("tellset\n")).unwrap());
}

#[test]
fn damaged_foreign_and_newer_files_are_left_alone() {
    let (folder, model) = (tempdir().unwrap(), learn("job 1 done\n"));
    let (path, file) = (folder.path().join("precious"), model.to_bytes().unwrap());
    let newer = [&file[..8], &[99], &file[9..]].concat();
    for before in [&file[..file.len() - 1], b"a log line\n", &newer] {
        fs::write(&path, before).unwrap();
        let refusals = [
            model.save(&path).unwrap_err(),
            ModelFile::update(&path, &[], &Options::default()).unwrap_err(),
        ];
        assert!(refusals.iter().all(|e| e.to_string().contains("precious")));
        assert_eq!(fs::read(&path).unwrap(), before);
    }
}

#[test]
fn updates_at_the_same_time_all_count() {
    let folder = tempdir().unwrap();
    let path = folder.path().join("model");
    std::thread::scope(|scope| {
        for _ in 0..6 {
            scope.spawn(|| {
                for _ in 0..5 {
                    let log = [Source::from_bytes("job 1 done\n")];
                    ModelFile::update(&path, &log, &Options::default()).unwrap();
                }
            });
        }
    });
    assert_eq!(Model::load(&path).unwrap().records(), 30);
}

#[cfg(unix)]
#[test]
fn a_model_is_no_more_readable_than_its_logs() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir_in("/tmp").unwrap();
    let (log, path) = (folder.path().join("log"), folder.path().join("model"));
    fs::write(&log, "job 1 done\n").unwrap();
    let mode = |path: &std::path::Path| path.metadata().unwrap().permissions().mode() & 0o777;
    let allowed_by_umask = mode(&log);
    let update = |folder_mode, log_mode| {
        fs::set_permissions(&folder, PermissionsExt::from_mode(folder_mode)).unwrap();
        fs::set_permissions(&log, PermissionsExt::from_mode(log_mode)).unwrap();
        ModelFile::update(&path, &[Source::File(log.clone())], &Options::default()).unwrap();
        mode(&path)
    };
    assert_eq!(update(0o755, 0o666), 0o644 & allowed_by_umask);
    assert_eq!(update(0o755, 0o640), 0o640 & allowed_by_umask);
    assert_eq!(update(0o755, 0o600), 0o600);
    assert_eq!(
        update(0o755, 0o644),
        0o600,
        "it still holds the private log"
    );
    fs::remove_file(&path).unwrap();
    assert_eq!(update(0o700, 0o644), 0o600);
}

#[cfg(unix)]
#[test]
fn saving_through_a_link_keeps_the_link() {
    let folder = tempdir().unwrap();
    let (link, target) = (folder.path().join("link"), folder.path().join("target"));
    std::os::unix::fs::symlink("target", &link).unwrap();
    for text in ["one\n", "one\ntwo\n"] {
        learn(text).save(&link).unwrap();
        assert!(link.is_symlink() && Model::load(&target).unwrap() == learn(text));
    }
}
