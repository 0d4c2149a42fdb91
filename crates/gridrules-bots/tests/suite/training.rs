//! Stopping, saving and resuming change nothing.

use gridrules_bots::{CurvePoint, ErrorKind, Trainer, Weights};

use crate::{assert_refused, trained};

const LINEAR: &str = "linear(seed=3,rows=6,population=10,elite=3,trials=2)";

#[test]
fn a_resumed_training_ends_as_an_unbroken_one() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    for spec in [
        "ntuple(seed=3,decay=0.2)",
        "coherence(seed=3,four_percent=50)",
        LINEAR,
        "contour(moves=500)",
        "attacker(population=4,max_moves=20,width=2)",
        "attacker(population=4,max_moves=20,width=2,garbage=50,rules=league)",
    ] {
        trained(spec, 3).save(&path).unwrap();
        let mut resumed = Trainer::load(&path).unwrap();
        resumed.set_threads(3).unwrap();
        resumed.train(2).unwrap();

        let unbroken = trained(spec, 5);
        assert_eq!(
            (resumed.spec(), resumed.steps(), resumed.curve()),
            (unbroken.spec(), 5, unbroken.curve())
        );
        assert_eq!(resumed.weights(), unbroken.weights());
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}

#[test]
fn ntuple_is_coherence_counted_in_games() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    let by_generations = trained("coherence(seed=3)", 2);
    let total = |trainer: &Trainer, of: fn(&CurvePoint) -> u64| -> u64 {
        trainer.curve().iter().map(of).sum()
    };
    let games = total(&by_generations, |point| point.games);

    trained("ntuple(seed=3)", 7).save(&path).unwrap();
    let mut by_games = Trainer::load(&path).unwrap();
    by_games.train(games - 7).unwrap();
    assert_eq!(by_games.steps(), games);
    assert_eq!(by_games.weights(), by_generations.weights());
    assert_eq!(
        total(&by_games, |point| point.points),
        total(&by_generations, |point| point.points)
    );
}

/// With only 4s, a game is one with only 2s whose tiles are doubled.
#[test]
fn training_plays_at_its_odds() {
    let points_a_move = |percent: u8| {
        let trainer = trained(
            &format!("coherence(retry=0,restart=0,four_percent={percent})"),
            1,
        );
        let CurvePoint { points, moves, .. } = trainer.curve()[0];
        points as f64 / moves as f64
    };
    assert!((1.7..2.3).contains(&(points_a_move(100) / points_a_move(0))));
}

#[test]
fn a_checkpoint_of_coherence_is_checked_to_its_end() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    trained("coherence", 1).save(&path).unwrap();
    let mut bytes = std::fs::read(&path).unwrap();
    *bytes.last_mut().unwrap() ^= 1;
    assert_refused(Weights::read(&bytes[..]), ErrorKind::Weights, "checksum");
    std::fs::write(&path, &bytes[..bytes.len() - 1]).unwrap();
    assert_refused(Trainer::load(&path), ErrorKind::Weights, "cut short");
}

#[test]
fn a_stop_leaves_whole_steps() {
    for (spec, answers) in [("ntuple", 3), (LINEAR, 70)] {
        let (mut stopped, mut asked) = (trained(spec, 0), 0);
        stopped
            .train_while(1000, || {
                asked += 1;
                asked <= answers
            })
            .unwrap();
        assert!((1..10).contains(&stopped.steps()));
        assert_eq!(stopped.weights(), trained(spec, stopped.steps()).weights());
    }
}

#[test]
fn weights_that_were_handed_out_stay_as_they_were() {
    let mut trainer = trained("ntuple", 1);
    let early = trainer.weights();
    trainer.train(50).unwrap();
    assert_ne!(early, trainer.weights());
}

#[test]
fn the_curve_has_a_point_for_each_thousand_games() {
    let trainer = trained("ntuple(retry=0,restart=0)", 1001);
    assert_eq!(
        trainer
            .curve()
            .iter()
            .map(|point| point.games)
            .collect::<Vec<_>>(),
        [1000, 1]
    );
}

#[test]
fn wrong_training_is_refused_for_its_cause() {
    for (spec, cause) in [
        ("bcts", "the trainers are coherence, ntuple, linear"),
        ("ntuple(rate=0.1)", "has no option \"rate\""),
        ("linear(rows=3)", "rows must be"),
        ("linear(rows=300)", "from 4 to 32"),
        ("linear(cols=wide)", "from 4 to 16"),
        (
            "linear(population=10,elite=11)",
            "elite must be a whole number from 1 to 10",
        ),
    ] {
        assert_refused(Trainer::new(&spec.parse().unwrap()), ErrorKind::Spec, cause);
    }
    let mut trainer = trained(LINEAR, 1);
    assert_refused(
        trainer.train(100_000),
        ErrorKind::Spec,
        "at most 100000 steps",
    );
    assert_refused(trainer.set_threads(0), ErrorKind::Spec, "1 to 256 threads");
    assert_eq!(trainer.steps(), 1);
}

#[test]
fn two_threads_may_save_to_one_path() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("weights");
    std::thread::scope(|scope| {
        for steps in [0, 2] {
            let (trainer, path) = (trained(LINEAR, steps), &path);
            scope.spawn(move || {
                for _ in 0..30 {
                    trainer.save(path).unwrap();
                    Trainer::load(path).unwrap();
                }
            });
        }
    });
}

#[test]
fn a_folder_is_not_replaced() {
    let folder = tempfile::tempdir().unwrap();
    let taken = folder.path().join("a folder");
    std::fs::create_dir(&taken).unwrap();
    let error = trained(LINEAR, 0).save(&taken).unwrap_err();
    assert!(matches!(error.kind(), ErrorKind::File(_)) && error.to_string().contains("a folder"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);
}

#[test]
fn a_file_may_have_the_longest_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w".repeat(255));
    trained(LINEAR, 1).save(&path).unwrap();
    assert_eq!(Trainer::load(&path).unwrap().steps(), 1);
}

#[cfg(unix)]
#[test]
fn saving_keeps_links_and_permissions_and_replaces_only_a_regular_file() {
    use std::fs;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = tempfile::tempdir().unwrap();
    let [link, real, circle, socket] =
        ["link", "real", "circle", "socket"].map(|name| folder.path().join(name));
    symlink("real", &link).unwrap();
    trained(LINEAR, 1).save(&link).unwrap();
    fs::set_permissions(&real, PermissionsExt::from_mode(0o640)).unwrap();
    let trainer = trained(LINEAR, 2);
    trainer.save(&link).unwrap();
    assert!(link.is_symlink());
    assert_eq!(Trainer::load(&real).unwrap().steps(), 2);
    assert_eq!(real.metadata().unwrap().permissions().mode() & 0o777, 0o640);

    symlink("circle", &circle).unwrap();
    assert!(trainer.save(&circle).is_err());
    std::os::unix::net::UnixListener::bind(&socket).unwrap();
    let kind = ErrorKind::File(std::io::ErrorKind::InvalidInput);
    assert_refused(trainer.save(&socket), kind, "only a regular file");
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}

#[test]
fn a_read_only_file_is_not_replaced() {
    // The superuser may write any file, so the thread that saves becomes nobody.
    let as_plain_user = std::thread::spawn(|| {
        #[cfg(target_os = "linux")]
        // SAFETY: it takes no pointer, and changes only this thread's rights to files.
        unsafe {
            libc::setfsuid(65534);
        }
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("weights");
        trained(LINEAR, 1).save(&path).unwrap();
        let mut permissions = path.metadata().unwrap().permissions();
        permissions.set_readonly(true);
        std::fs::set_permissions(&path, permissions).unwrap();
        let kind = ErrorKind::File(std::io::ErrorKind::PermissionDenied);
        assert_refused(trained(LINEAR, 2).save(&path), kind, "weights");
        assert_eq!(Trainer::load(&path).unwrap().steps(), 1);
    });
    as_plain_user.join().unwrap();
}
