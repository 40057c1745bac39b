use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;
use std::sync::atomic::Ordering;
use std::sync::mpsc;
use std::time::Duration;

use tellset::watch::{Event, Following, Watcher};
use tellset::{Error, ModelFile};

use super::*;

const LONG: Duration = Duration::from_secs(60);

/// A folder with `app.log` and its model.
struct Site(tempfile::TempDir);

impl Site {
    fn new() -> Self {
        let site = Self(tempfile::tempdir().unwrap());
        site.append("app.log", "");
        site
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn append(&self, name: &str, text: impl AsRef<[u8]>) {
        let file = File::options()
            .append(true)
            .create(true)
            .open(self.path(name));
        file.unwrap().write_all(text.as_ref()).unwrap();
    }

    /// Rotates as `logrotate` does, and compresses what was rotated before.
    fn rotate(&self, copies: bool) {
        for age in (2..20).rev() {
            let name = |age| self.path(&format!("app.log.{age}.zst"));
            let _ = fs::rename(name(age), name(age + 1));
        }
        let (log, first) = (self.path("app.log"), self.path("app.log.1"));
        if let Ok(text) = fs::read(&first) {
            let mut packed = File::create(self.path("app.log.2.zst")).unwrap();
            zstd::stream::copy_encode(&text[..], &mut packed, 1).unwrap();
            packed
                .set_modified(first.metadata().unwrap().modified().unwrap())
                .unwrap();
            fs::remove_file(&first).unwrap();
        }
        if copies {
            fs::copy(&log, first).unwrap();
        } else {
            fs::rename(&log, first).unwrap();
        }
        File::create(log).unwrap();
    }

    fn follow(
        &self,
        following: &Following,
        tell: impl FnMut(Event) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let file = ModelFile::lock(self.path("app.tellset"))?;
        let resume = |model| Watcher::resume(model, MEMORY).unwrap();
        let mut watcher = file.read()?.map(resume).unwrap_or_default();
        watcher.follow(
            &Source::File(self.path("app.log")),
            following,
            Some(&file),
            tell,
        )
    }

    /// Reads to the end, and returns the notes and the records that changed the mind.
    fn catch_up(&self) -> Vec<String> {
        let mut told = Vec::new();
        let tell = |event| {
            told.push(shown(event));
            Ok(())
        };
        self.follow(&once(), tell).unwrap();
        told
    }

    /// Follows the log while `script` runs. Its argument waits for an event that has some text.
    fn while_following(&self, following: Following, script: impl FnOnce(&dyn Fn(&str))) {
        struct Stopping<'a>(&'a Following);
        impl Drop for Stopping<'_> {
            fn drop(&mut self) {
                self.0.stop.store(true, Ordering::Relaxed);
            }
        }
        let (sender, events) = mpsc::channel();
        let tell = |event| sender.send(shown(event)).map_err(|_| Error::Cancelled);
        std::thread::scope(|scope| {
            scope.spawn(|| self.follow(&following, tell).unwrap());
            let _stopping = Stopping(&following);
            script(&|text| while !events.recv_timeout(LONG).unwrap().contains(text) {});
        });
    }

    fn model(&self) -> Model {
        Model::load(self.path("app.tellset")).unwrap()
    }
}

fn once() -> Following {
    Following {
        waits: false,
        ..Following::default()
    }
}

fn shown(event: Event) -> String {
    match event {
        Event::Change(change) => format!("{}: {}", change.line, tellset::to_text(&change.record)),
        Event::Note(note) => note,
    }
}

#[test]
fn stops_and_rotations_lose_and_repeat_nothing() {
    for seed in 0..10 {
        let (site, mut random) = (Site::new(), Pcg64::seed_from_u64(seed));
        let records = records(seed, 600);
        site.append("app.log", &records[0]);
        site.append("app-2.log", "another log\n");
        site.catch_up();
        for part in records[1..].chunks(random.random_range(35..80)) {
            site.append("app.log", part.concat());
            if random.random_bool(0.4) {
                site.catch_up();
            }
            if random.random_bool(0.6) {
                site.rotate(random.random());
            }
        }
        site.catch_up();
        assert_eq!(site.catch_up(), [""; 0]);
        assert_eq!(
            meaning(&site.model()),
            meaning(&learn(records.concat())),
            "seed {seed}"
        );
    }
}

#[test]
fn a_running_watch_follows_rotation_and_truncation() {
    let (site, mut all) = (Site::new(), String::new());
    site.while_following(Following::default(), |wait_for| {
        let marks = [
            "alpha!",
            "(beta) (x)",
            "gamma = = =",
            "delta? yes; no",
            "[omega]: {y}",
        ];
        for (round, mark) in marks.into_iter().enumerate() {
            let (before, after) = (records(round as u64, 30), records(50 + round as u64, 90));
            site.append("app.log", before.concat());
            if round > 0 {
                site.rotate(round % 2 == 0);
            }
            let after = after.concat() + "10:00:00 " + mark + "\n";
            site.append("app.log", &after);
            wait_for(mark);
            all += &(before.concat() + &after);
        }
    });
    assert_eq!(meaning(&site.model()), meaning(&learn(all)));
}

#[test]
fn truncation_without_a_copy_is_told_and_the_new_text_is_read() {
    let site = Site::new();
    site.append("app.log", "job 1 done\n");
    site.while_following(Following::default(), |wait_for| {
        wait_for("1: job 1 done");
        fs::write(
            site.path("app.log"),
            "a line that is longer than the old file\n",
        )
        .unwrap();
        wait_for("truncated");
        wait_for("1: a line that is longer");
    });
    assert_eq!(site.model().records(), 2);
}

#[test]
fn a_stop_within_a_line_or_a_record_splits_neither() {
    let site = Site::new();
    site.append(
        "app.log",
        "\u{feff}10:00:01 ERROR it broke\r\n  at one\r\n  at t",
    );
    site.while_following(Following::default(), |wait_for| wait_for("1: 10:00:01"));
    site.append("app.log", "wo\r\n10:00:02 INFO half a");
    assert_eq!(site.catch_up(), ["4: 10:00:02 INFO half a"]);
    site.append("app.log", " line\r\n");
    assert_eq!(site.catch_up(), [""; 0]);
    assert_eq!((site.model().records(), site.model().lines()), (2, 4));
}

#[test]
fn a_change_that_could_not_be_told_is_told_again() {
    let site = Site::new();
    site.append("app.log", "job 1 done\n");
    assert!(site.follow(&once(), |_| Err(Error::Cancelled)).is_err());
    assert_eq!(site.catch_up(), ["1: job 1 done"]);
}

#[test]
fn from_the_end_passes_over_old_lines_but_numbers_them() {
    let site = Site::new();
    site.append("app.log", "old line\n".repeat(30_000));
    let from_end = Following {
        from_end: true,
        ..once()
    };
    site.follow(&from_end, |event| panic!("{event:?}")).unwrap();
    site.append("app.log", "news\n");
    assert_eq!(site.catch_up(), ["30001: news"]);
    assert_eq!(site.model().records(), 1);
}

#[test]
fn checkpoints_come_by_themselves_and_other_writers_are_refused() {
    let site = Site::new();
    site.append("app.log", "job 1 done\n");
    let eager = Following {
        checkpoint_after: Duration::ZERO,
        ..Following::default()
    };
    site.while_following(eager, |wait_for| {
        wait_for("job 1 done");
        let refusal = learn("x\n").save(site.path("app.tellset")).unwrap_err();
        assert!(refusal.to_string().contains("running watch"), "{refusal}");
        let start = std::time::Instant::now();
        while !site.path("app.tellset").exists() && start.elapsed() < LONG {
            std::thread::yield_now();
        }
        assert_eq!(site.model().records(), 1);
    });
}
